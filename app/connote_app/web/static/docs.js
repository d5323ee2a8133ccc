// Starts Swagger UI on /docs. It shares the explorer's key, without which the examples name no word of the model.

import { authorization, hasKey, setKey, storedKey } from "./api.js";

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

const schema = await (await fetch("openapi.json", { headers: authorization() })).json();
const swagger = SwaggerUIBundle({
  spec: { ...schema, servers: [{ url: new URL(".", location).href.replace(/\/$/, "") }] },
  dom_id: "#swagger",
  validatorUrl: null, // The default sends the schema's address to swagger.io.
  plugins: [() => ({ statePlugins: { auth: { wrapActions } } })],
  onComplete: () => hasKey() && swagger.preauthorizeApiKey("HTTPBearer", storedKey()),
});
