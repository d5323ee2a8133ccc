"""What each route accepts. Fields are named after the arguments of `Model`."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from app.api.settings import Settings
from connote.errors import InputError, LimitExceeded
from connote.limits import MAX_EVIDENCE, MAX_NEIGHBORS, MAX_TERMS
from connote.neighbors import Metric, Scope
from connote.terms import Kind
from connote.vectors import Representation

_DOMAIN = "An id, a full path such as `Home > Kitchen`, or a leaf name that is unique."
Domain = Annotated[str | None, Field(max_length=2000, description=f"{_DOMAIN} Left out, it is the root.")]
Word = Annotated[str, Field(examples=["sharp"])]
Words = Annotated[list[str], Field(fail_fast=True)]
_Ids = Annotated[list[int], Field(fail_fast=True)]


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    advice_on_numbers: ClassVar[str] = ""
    """For a body with too many values."""

    model: str | None = Field(None, description="`name` or `name@version`. Left out, it is the live version.")

    def version(self) -> str | None:
        """The name of the model that must answer."""
        return self.model

    def admit(self, limits: Settings) -> bool:
        """Refuse what is over a limit. Return whether the rest is quick enough for the event loop."""
        return True


class VectorsQuery(Query):
    word: Words = Field(min_length=1, description="Repeat it for several words.", examples=[["sharp"]])
    domain: Domain = None
    representation: Representation | None = Field(None, description="For `dse` models only.")

    def admit(self, limits: Settings) -> bool:
        return _batch_size("word", self.word, limits) <= 256


class VectorsBatch(Query):
    model_config = _example(words=["sharp", "light"], domain="Electronics")

    words: Words
    domain: Domain = None
    representation: Representation | None = Field(None, description="For `dse` models only.")

    def admit(self, limits: Settings) -> bool:
        return _batch_size("words", self.words, limits) <= 256


class NeighborsQuery(Query):
    word: Word | None = None
    domain: Domain = None
    k: int = Field(10, ge=1, le=MAX_NEIGHBORS)
    positive: Words = Field([], description="Words to add, as in gensim's `most_similar`.")
    negative: Words = Field([], description="Words to subtract.")
    scope: Scope = Field("domain", description="Among the words that the domain really uses, or all words.")
    metric: Metric = "cosine"
    same_polarity: bool = Field(False, description="Leave out words of the opposite sentiment.")

    def admit(self, limits: Settings) -> bool:
        sources = _batch_size("positive", self.positive, limits) + _batch_size(
            "negative", self.negative, limits
        )
        indexed = self.scope == "domain" and self.metric == "cosine" and not self.same_polarity
        return indexed and self.k + sources <= 200


class NeighborsBatch(NeighborsQuery):
    model_config = _example(words=["sharp", "light"], domain="Electronics", k=5)

    words: Words | None = Field(None, description="A batch: each word gets its own neighbours.")
    vector: list[float] | None = Field(None, fail_fast=True, description="A raw vector to search from.")

    def admit(self, limits: Settings) -> bool:
        quick = super().admit(limits)
        if self.words is None:
            return quick
        if self.word is not None or self.vector is not None or self.positive or self.negative:
            raise InputError(
                "`words` is a batch. It cannot go with word, positive, negative or vector.", param="words"
            )
        results = _batch_size("words", self.words, limits) * self.k
        check_limit("k", results, "neighbours in all", limits, "max_results")
        return quick and len(self.words) <= 8


class TermsQuery(Query):
    domain: str = Field(min_length=1, max_length=2000, description=_DOMAIN, examples=["Electronics"])
    kind: Kind = "deviation"
    k: int = Field(20, ge=1, le=MAX_TERMS)
    against: Domain = Field(None, description="Another domain. Left out, it is the rest of the parent.")
    evidence: int = Field(
        20, ge=0, le=MAX_EVIDENCE, description="How many terms carry neighbours and examples."
    )

    def admit(self, limits: Settings) -> bool:
        return False


class WordQuery(Query):
    word: Word
    k: int = Field(5, ge=0, le=100, description="Neighbours in each domain.")

    def admit(self, limits: Settings) -> bool:
        return False


@with_config(extra="forbid")
class Review(TypedDict):
    text: str
    domain: NotRequired[Domain]


class SentimentBatch(Query):
    model_config = _example(
        reviews=[{"text": "Light, and not bad at all.", "domain": "Electronics"}], explain=True
    )

    reviews: list[Annotated[Review | str, Field(union_mode="left_to_right")]] = Field(fail_fast=True)
    domain: Domain = Field(None, description="For the reviews that name none.")
    explain: bool = Field(False, description="Also return the words that moved each score.")

    def admit(self, limits: Settings) -> bool:
        texts = [review if isinstance(review, str) else review["text"] for review in self.reviews]
        return _few_short_texts("reviews", texts, limits)


class EmbeddingsBatch(Query):
    model_config = _example(model="default@1", input=["The blade is sharp."])
    advice_on_numbers = " Send text, not token ids. In LangChain, set check_embedding_ctx_length=False."

    model: str = Field(description="`name@version` or `name@version:domain-id`.", max_length=2000)
    input: str | Words | _Ids | Annotated[list[_Ids], Field(fail_fast=True)] = Field(
        description="Text. Token ids are refused."
    )
    encoding_format: Literal["float", "base64"] | None = "float"
    dimensions: int | None = Field(None, description="If given, it must be the model's own.")
    user: str | None = Field(None, description="Ignored.")

    def version(self) -> str:
        version = self.model.partition(":")[0]
        if "@" not in version:
            raise InputError(
                "Vectors of different versions cannot be compared, so name one: `default@1`, "
                "or `default@1:domain-id`. GET /v1/models lists the versions.",
                param="model",
            )
        return version

    def texts(self) -> list[str]:
        texts = [self.input] if isinstance(self.input, str) else [t for t in self.input if isinstance(t, str)]
        if self.input and not texts:
            raise InputError(f"Numbers mean nothing to this model.{self.advice_on_numbers}", param="input")
        return texts

    def admit(self, limits: Settings) -> bool:
        return _few_short_texts("input", self.texts(), limits)


def check_limit(param: str | None, size: int, unit: str, limits: Settings, setting: str) -> None:
    limit = getattr(limits, setting)
    if size > limit:
        message = f"{size:,} {unit} is over the limit of {limit:,} (CONNOTE_{setting.upper()})."
        raise LimitExceeded(message, param=param)


def _batch_size(param: str, batch: Collection[object], limits: Settings) -> int:
    if batch:
        check_limit(param, len(batch), "items in a batch", limits, "max_batch")
    return len(batch)


def _few_short_texts(param: str, texts: Sequence[str], limits: Settings) -> bool:
    count, lengths = _batch_size(param, texts, limits), list(map(len, texts))
    longest = max(lengths, default=0)
    if longest:
        check_limit(
            f"{param}[{lengths.index(longest)}]", longest, "characters in a text", limits, "max_text_chars"
        )
    return count <= 64 and sum(lengths) <= 20_000
