"""The queries about words and domains, without a server."""

import re
from typing import Annotated, Literal

import typer

import connote
from app.cli.options import DOMAIN_HELP, DomainOption, JsonOption, ModelOption, StoreOption, as_text
from app.cli.output import print_json, print_table, say
from connote.errors import InputError, UnknownWord

Count = Annotated[int, typer.Option("-k", "--k", help="How many.")]


def domains(model: ModelOption = None, store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Show the tree of domains."""
    opened = connote.load(model, store)
    reply, tree = opened.domains(), opened.tables.taxonomy
    if as_json:
        return print_json(reply)
    say(f"Domains of {reply['model']}")
    names = ["  " * len(lineage) + tree[node].name for node, lineage in enumerate(tree.lineages)]
    rows = [{**row, "domain": name} for row, name in zip(reply["domains"], names, strict=True)]
    return print_table(rows, ["domain", "reviews", "id"])


def vectors(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    domain: DomainOption = None,
    representation: Annotated[
        Literal["weighted", "concatenated", "common"] | None, typer.Option(help="For dse models only.")
    ] = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each word's vector in a domain."""
    reply = connote.load(model, store).vectors(list(map(as_text, words)), domain, representation)
    if all("error" in result for result in reply["results"]):
        raise UnknownWord(reply["results"][0]["error"]["message"])
    if as_json:
        return print_json(reply)
    say(f"Vectors in {reply['domain']} ({reply['model']}); --json has every number")
    for result in reply["results"]:
        vector = result["vector"]
        result["vector"] = (
            result["error"]["message"]
            if vector is None
            else " ".join(f"{value:+.3f}" for value in vector[:6]) + f" ... ({len(vector)} numbers)"
        )
    return print_table(reply["results"], ["word", "p_common", "vector"])


def neighbors(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Each gets its own neighbours.")
    ] = None,
    domain: DomainOption = None,
    k: Count = 10,
    positive: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Add a word. Repeatable.")
    ] = None,
    negative: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Subtract one. Repeatable.")
    ] = None,
    vector: Annotated[str | None, typer.Option(metavar="X,Y,...", help="Search from a raw vector.")] = None,
    scope: Annotated[
        Literal["domain", "all"], typer.Option(help="Among the words that the domain really uses, or all.")
    ] = "domain",
    metric: Annotated[Literal["cosine", "euclidean"], typer.Option(help="What near means.")] = "cosine",
    same_polarity: Annotated[
        bool, typer.Option("--same-polarity", help="Leave out words of the opposite sentiment.")
    ] = False,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the words nearest to a word, to a sum of words, or to a vector."""
    words, opened = list(map(as_text, words or ())), connote.load(model, store)
    if len(words) <= 1:
        reply = opened.neighbors(
            words[0] if words else None,
            domain,
            k,
            positive=positive or (),
            negative=negative or (),
            vector=None if vector is None else _numbers(vector),
            scope=scope,
            metric=metric,
            same_polarity=same_polarity,
        )
        query = " + ".join([*words, *(positive or ()), *(["the vector"] if vector else [])])
        answers = [{**reply, "word": " - ".join([query, *(negative or ())])}]
    elif positive or negative or vector:
        raise InputError("Several words are separate searches. To add them up, give each as --positive WORD.")
    else:
        reply = opened.neighbors_batch(
            words, domain, k, scope=scope, metric=metric, same_polarity=same_polarity
        )
        answers = reply["results"]
    if as_json:
        return print_json(reply)
    for answer in answers:
        title = f"Near {answer['word']} in {reply['domain']} ({reply['model']})"
        say(answer["error"]["message"] if "error" in answer else title)
        print_table(answer["results"])
    return None


def terms(
    name: Annotated[str | None, typer.Argument(metavar="DOMAIN", help=DOMAIN_HELP)] = None,
    domain: Annotated[str | None, typer.Option("--domain", "-d", hidden=True)] = None,
    kind: Annotated[
        Literal["deviation", "meaning", "polarity"],
        typer.Option(help="Its own vocabulary, or the words whose meaning or sentiment differs here."),
    ] = "deviation",
    k: Count = 20,
    against: Annotated[
        str | None, typer.Option(metavar="DOMAIN", help="Compare with this, not the rest of the parent.")
    ] = None,
    evidence: Annotated[int, typer.Option(help="How many terms carry neighbours and examples.")] = 20,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the words that set a domain apart."""
    chosen = name or domain
    if not chosen or (name and domain):
        raise InputError("Name one domain: connote terms DOMAIN. `connote domains` lists them.")
    reply = connote.load(model, store).terms(chosen, kind, k, against=against, evidence=evidence)
    if as_json:
        return print_json(reply)
    say(f"Terms of {reply['domain']} by {kind}, against {reply['against']} ({reply['model']})")
    if reply["note"]:
        say(reply["note"])
    sides = ["polarity", "polarity_against"] if kind == "polarity" else ["p_common"]
    print_table(reply["results"], ["word", "score", "count", *sides, "neighbors", "neighbors_against"])
    for result in reply["results"]:
        for example in result.get("examples", [])[:1]:
            say(f"{result['word']}: {example}")
    return None


def word(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    k: Annotated[int, typer.Option("-k", "--k", help="Neighbours in each domain.")] = 5,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Follow one word through every domain that uses it."""
    reply = connote.load(model, store).word(as_text(word), k)
    if as_json:
        return print_json(reply)
    common = "" if reply["p_common"] is None else f", p(common) {reply['p_common']:.3f}"
    say(f"{reply['word']}: {reply['count']:,} uses{common} ({reply['model']})")
    rows = [{**row, "neighbors": [near["word"] for near in row["neighbors"]]} for row in reply["domains"]]
    return print_table(rows, ["domain", "count", "p_common", "polarity", "neighbors"])


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in re.findall(r"[^\s,\[\]]+", text)]
    except ValueError:
        raise InputError("--vector takes numbers with commas between them.", param="vector") from None
