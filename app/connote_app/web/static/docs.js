// Starts Swagger UI on /docs. The schema's examples name the model's own words once it is asked for with the key.

import { authorization, hasKey, setKey, storedKey } from "./api.js";

async function loadSchema() {
  const schema = await (await fetch("openapi.json", { headers: authorization() })).json();
  const servers = [{ url: new URL(".", location).href.replace(/\/$/, "") }];
  swagger.specActions.updateJsonSpec({ ...schema, servers });
}

/** The explorer and this page share one key. */
const wrapActions = {
  authorize: (original) => (schemes) => {
    const key = schemes.HTTPBearer?.value;
    if (key && key !== storedKey()) {
      setKey(key);
      location.reload();
    }
    return original(schemes);
  },
  logout: (original) => (schemes) => {
    setKey(null);
    return original(schemes);
  },
};

const swagger = SwaggerUIBundle({
  dom_id: "#swagger",
  deepLinking: true,
  validatorUrl: null, // The default sends the schema's address to swagger.io.
  plugins: [() => ({ statePlugins: { auth: { wrapActions } } })],
});
await loadSchema();
if (hasKey()) swagger.preauthorizeApiKey("HTTPBearer", storedKey());
