"""The queries about words and domains, without a server."""

import re
from typing import Annotated, Any

import typer

import connote
from connote.errors import InputError, UnknownWord
from connote.model import Model
from connote.queries.base import DOMAIN_HELP
from connote.queries.vectors import WordVector
from connote_app.cli.declared import taking
from connote_app.cli.options import JsonOption, ModelOption, StoreOption, as_text
from connote_app.cli.output import print_json, print_table, say


def domains(model: ModelOption = None, store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Show the tree of domains."""
    opened = connote.load(model, store)
    reply, tree = opened.domains(), opened.tables.taxonomy
    if as_json:
        return print_json(reply)
    say(f"Domains of {reply['model']}")
    names = ["  " * len(lineage) + tree[node].name for node, lineage in enumerate(tree.lineages)]
    rows = [
        {
            **row,
            "domain": name,
            "positive": _shown(row["positive_share"], ".0%"),
            "rating": _shown(row["mean_rating"], ".2f"),
        }
        for row, name in zip(reply["domains"], names, strict=True)
    ]
    return print_table(rows, ["domain", "reviews", "positive", "rating", "id"])


def _shown(number: float | None, form: str) -> str | None:
    return None if number is None else format(number, form)


@taking(Model.vectors)
def vectors(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Show each word's vector in a domain."""
    reply = connote.load(model, store).vectors(list(map(as_text, words)), **options)
    if all("error" in result for result in reply["results"]):
        raise UnknownWord(reply["results"][0]["error"]["message"])
    if as_json:
        return print_json(reply)
    say(f"Vectors in {reply['domain']} ({reply['model']}); --json has every number")
    rows = [{**result, "vector": _vector_cell(result)} for result in reply["results"]]
    return print_table(rows, ["word", *["guessed"] * options["guess"], "p_common", "vector"])


def _vector_cell(result: WordVector) -> str:
    if (vector := result["vector"]) is None:
        return result["error"]["message"]
    return " ".join(f"{value:+.3f}" for value in vector[:6]) + f" ... ({len(vector)} numbers)"


@taking(Model.neighbors, without=["word"])
def neighbors(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Each gets its own neighbours.")
    ] = None,
    vector: Annotated[str | None, typer.Option(metavar="X,Y,...", help="Search from a raw vector.")] = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Find the words nearest to a word, to a sum of words, or to a vector."""
    words, opened = list(map(as_text, words or ())), connote.load(model, store)
    positive, negative = options.pop("positive"), options.pop("negative")
    reply: Any
    if len(words) <= 1:
        numbers = None if vector is None else _numbers(vector)
        reply = opened.neighbors(
            words[0] if words else None, positive=positive, negative=negative, vector=numbers, **options
        )
        query = " + ".join([*words, *positive, *(["the vector"] if vector else [])])
        answers = [{**reply, "word": " - ".join([query, *negative])}]
    elif positive or negative or vector:
        raise InputError("Several words are separate searches. To add them up, give each as --positive WORD.")
    else:
        reply = opened.neighbors_batch(words, **options)
        answers = reply["results"]
    if as_json:
        return print_json(reply)
    for answer in answers:
        guessed = " (guessed)" * answer.get("guessed", False)
        title = f"Near {answer['word']}{guessed} in {reply['domain']} ({reply['model']})"
        say(answer["error"]["message"] if "error" in answer else title)
        print_table(answer["results"])
    return None


@taking(Model.terms)
def terms(
    name: Annotated[str | None, typer.Argument(metavar="DOMAIN", help=DOMAIN_HELP)] = None,
    domain: Annotated[str | None, typer.Option("--domain", "-d", hidden=True)] = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """List the words that set a domain apart."""
    chosen = name or domain
    if not chosen or (name and domain):
        raise InputError("Name one domain: connote terms DOMAIN. `connote domains` lists them.")
    reply = connote.load(model, store).terms(chosen, **options)
    if as_json:
        return print_json(reply)
    kind = reply["kind"]
    say(f"Terms of {reply['domain']} by {kind}, against {reply['against']} ({reply['model']})")
    if reply["note"]:
        say(reply["note"])
    sides = ["polarity", "polarity_against"] if kind == "polarity" else ["p_common"]
    print_table(reply["results"], ["word", "score", "count", *sides, "neighbors", "neighbors_against"])
    for result in reply["results"]:
        for example in result.get("examples", [])[:1]:
            say(f"{result['word']}: {example}")
    return None


@taking(Model.word)
def word(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Follow one word through every domain that uses it."""
    reply = connote.load(model, store).word(as_text(word), **options)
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
