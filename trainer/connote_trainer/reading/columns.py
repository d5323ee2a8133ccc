"""Finds what each column means from its name. Where two could be meant, the user is asked."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain

from connote.errors import InputError
from connote_trainer.reading.grids import PARENT, Wanted
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.scales import parse_scales

# Names are compared without case, spaces or punctuation. A later group counts where no earlier one is found.
# `*word` stands for any name that ends in that word, and has none of the words of `_ABOUT_SOMETHING_ELSE`.
Groups = tuple[frozenset[str], ...]


def _groups(*groups: str) -> Groups:
    return tuple(frozenset(group.split()) for group in groups)


TEXT = _groups(
    "text reviewtext reviewstext reviewbody review reviewcontent reviewcomment reviewcommentmessage body "
    "content comment commenttext customerreview fullreview textreview feedback verifiedreviews",
    "reviews comments sentence message reviewdescription texte texto testo tekst kommentar commentaire "
    "comentario rezension avis reseña recensione отзыв текст 评论 评论内容 レビュー 本文 리뷰",
    "*text *content *body *review *comment *comments *feedback *tweet",
)
RATING = _groups(
    "rating ratings stars star starrating overall overallrating reviewrating reviewsrating reviewstars "
    "userrating customerrating score reviewscore",
    "rate sterne bewertung étoiles estrellas puntuación оценка рейтинг 评分 評価 평점",
)
LABEL = _groups("label sentiment polarity sentimentlabel", "labeltext labelname", "labels reviewlabel")
LIKELY_RATING = _groups(
    "*rating *stars *overall reviewerscore userscore overallscore reviewratingratingvalue"
)
LIKELY_LABEL = _groups(
    "*sentiment *sentiments *polarity",
    "*recommended recommend recommendation recommendedind votedup liked ispositive",
)
DATE = _groups(
    "unixreviewtime",
    "date reviewdate reviewsdate reviewtime reviewedat datum fecha дата 日期 日付 날짜",
    "timestamp time datetime createdat created createtime timestampcreated at publishedat publishedatdate "
    "datepublished dateposted datecreated datereview dateofreview postedat submittedat recordeddate "
    "时间 评论时间",
    "*date *datetime *timestamp *time *created",
    "*updated updatedat",
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(average|avg|mean|total|num|number|count|has|helpful|votes?|reply|response|owner|developer|answer"
    r"|title|parent|product|seller|content|age|price|predicted|sentiment|rating|label|id|release|birth"
    r"|scraped?|crawl|(date|time|score|stars)(?=.* review$)) "
)
_QUALIFIER = re.compile(r"( (label|value|name|en|utc|on|clean(ed)?|out of.*))+$")
_WRAPPERS = ("value", "text", "name", "label")  # The best first.
_WRAPPED = re.compile(rf"\.({'|'.join(_WRAPPERS)}|\$\w+)$")  # As in `content.label` and `date.$date`.
USER = _groups("userid reviewerid customerid authorid reviewuserid authorsteamid", "user username")
KEYS = ("parentasin", "asin", "productid", "itemid", "businessid", "gmapid", "sku", "clothingid", "id")
PRODUCT = _groups(*KEYS[:-1], "appid placeid listingid", "product productname producttitle itemname")
SELLING_POINTS = "feature"  # In Amazon's 2018 catalogues.

_PATH = _groups("categories categorypath categorytree breadcrumb breadcrumbs taxonomy")
_MAIN = _groups("maincategory maincat")
_LEVELS = (
    _groups("department departmentname dept"),
    _groups(
        "category categoryname productcategory productcategoryname domain cat",
        "primarycategory producttype genre path kategorie catégorie categoría categoria категория "
        "类别 分类 カテゴリ",
    ),
    _groups("subcategory subcategoryname subcat productsubcategory subdomain", "secondarycategory"),
    _groups("subsubcategory", "tertiarycategory"),
)
_BELOW_DEPARTMENT = _groups("class classname aisle")
_NUMBERED_LEVEL = re.compile(r"(cat|category(?:level|lvl?|l)?|level|lvl|l|domain)(\d\d?)")
_LIKELY_LEVEL = re.compile(r"(.*category(?:level|lvl?|l)?)(\d\d?)")
_LIKELY_CATEGORY = _groups("*category *categories *department *genre *genres")
_TAGS = _groups("*tags")
_CATEGORY = frozenset().union(*_PATH, *_MAIN, *_BELOW_DEPARTMENT, *(g for level in _LEVELS for g in level))


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    rating: str | None = None
    label: str | None = None
    domain: tuple[str, ...] = ()
    fallback_domain: str | None = None  # For rows whose own category is empty.
    user: str | None = None
    product: str | None = None
    date: str | None = None


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """`Review Text`, `reviewText` and `review_text (en)` are one name."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", name) or name


def words_of(name: str) -> list[str]:
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]|(?<=[a-z])(?=[A-Z])", " ", name).casefold().split()


@lru_cache(maxsize=4096)
def _keys(name: str) -> frozenset[str]:
    """The entries of a group that a name matches."""
    if name.startswith(PARENT):  # The text, rating and date of a shop are not those of its reviews.
        return _keys(name.removeprefix(PARENT)) & _CATEGORY.union(*_LIKELY_CATEGORY, *PRODUCT)
    words = _QUALIFIER.sub("", " ".join(words_of(re.sub(r"\.\$.*", "", name))))
    by_word = [] if _ABOUT_SOMETHING_ELSE.search(words) else [f"*{words.rpartition(' ')[2]}"]
    # A search engine's `_score` is its own, and no rating.
    keys = frozenset(by_word).union(() if name == "_score" else _plain(*_spellings(name)))
    return keys.difference(*TEXT) if words_of(name)[-1:] == ["name"] else keys


def _gives_way(name: str, names: Sequence[str], groups: Groups) -> bool:
    """`review.label` stands for `review` only if no other field of `review` fits better."""
    entries, (owner, _, own) = frozenset[str]().union(*groups), name.rpartition(".")
    if not owner or own not in _WRAPPERS or plain_name(name) in entries:
        return False

    def is_better(field: str) -> bool:
        if groups is TEXT and _keys(field) & entries:
            return True
        later = field in _WRAPPERS[_WRAPPERS.index(own) :] and plain_name(owner + field) not in entries
        return not later and bool(_keys(f"{owner}.{field}") & entries)

    fields = (each.rpartition(".")[2] for each in names if each != name and each.rpartition(".")[0] == owner)
    return (groups is TEXT and own == "name") or any(map(is_better, fields))


def _spellings(name: str) -> tuple[str, str, str]:
    """The ways to name a column, from the most exact."""
    return name, name.removeprefix(PARENT), _WRAPPED.sub("", name.removeprefix(PARENT))


def _matcher(given: Sequence[str | None], *usual: Groups) -> Callable[[str], bool]:
    """Match the columns that the user named or, if they named none, the usual ones."""
    if named := _plain(*given):
        return lambda name: not named.isdisjoint(_plain(*_spellings(name)))
    entries = frozenset[str]().union(*chain(*usual))
    return lambda name: not entries.isdisjoint(_keys(name))


def wanted_in_reviews(options: ReadOptions, all_columns: bool = False) -> Wanted:
    is_text, marks = _matcher(options.texts, TEXT), (options.rating, options.label)
    is_usual_text, is_rating = _matcher(options.texts, TEXT[:-1]), _matcher(marks, RATING, LABEL)
    places = wanted_in_catalog(options).essential if options.catalog else _category_matcher(options)
    others = [
        _matcher(marks, LIKELY_RATING, LIKELY_LABEL),
        _matcher([options.user], USER),
        _matcher(["1"]),  # The only column of a file with no header.
        _matcher([options.product], PRODUCT),
        _matcher([options.date], DATE),
    ]

    def essential(name: str) -> bool:  # "Great content" is no header.
        return is_usual_text(name) or (is_text(name) and len(name.split()) == 1)

    in_words = any(scale.words for scale in parse_scales(options.scale).values())
    return Wanted(
        known=cache(lambda name: any(fits(name) for fits in (is_text, is_rating, places, *others))),
        heading=lambda name: essential(name) or is_rating(name) or places(name),
        essential=essential,
        is_rating=lambda name: is_rating(name) and not in_words,
        sheet=options.sheet,
        header=options.header,
        encoding=options.encoding,
        whole_names=options.whole_names,
        all_columns=all_columns,
    )


def wanted_in_catalog(options: ReadOptions) -> Wanted:
    is_key = _matcher((options.key or "").split("="), (frozenset(KEYS),))
    is_category = _category_matcher(options)

    def known(name: str) -> bool:
        return is_key(name) or is_category(name) or name == SELLING_POINTS

    def suffice(names: Sequence[str]) -> bool:
        return any(map(is_key, names)) and sum(map(is_category, names)) >= max(len(options.domain), 1)

    return Wanted(cache(known), known, is_key, suffice=suffice)


def choose_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    given = (options.rating, options.label, options.user, options.date, *options.domain)
    free = [name for name in names if plain_name(name) not in _plain(*given)]
    text = tuple(dict.fromkeys(named(names, name, "--text") for name in options.texts))
    text = text or (_usual_text(names, free, options),)
    free = [name for name in free if name not in text]

    def first(name: str | None, usual: Groups, option: str) -> str | None:
        """No review's meaning hangs on these columns, so a second candidate is no cause to stop."""
        return named(names, name, option) if name else next(iter(_fitting(free, usual)), None)

    rating = label = None
    if options.labels and (options.rating or options.label):
        rating, label = first(options.rating, (), "--rating"), first(options.label, (), "--label")
    elif options.labels:
        rating = _choose(free, RATING, "--rating")
        label = None if rating else _choose(free, LABEL, "--label")
        if label and plain_name(label) == "label":  # A data set's `label_text` says what its numbers mean.
            label = _choose(free, LABEL[1:2], "--label") or label
        if not (rating or label):
            rating = _sole(free, LIKELY_RATING)
            label = None if rating else _sole(free, LIKELY_LABEL)
    domain, fallback = (
        ((), None) if options.catalog else choose_domain(names if options.domain else free, options)
    )
    user, product = first(options.user, USER, "--user"), first(options.product, PRODUCT, "--product")
    return Columns(text, rating, label, domain, fallback, user, product, first(options.date, DATE, "--date"))


def _usual_text(names: Sequence[str], free: Sequence[str], options: ReadOptions) -> str:
    if len(names) == 1 and not options.header:
        return names[0]
    if text := _choose(free, TEXT, "--text"):
        return text
    advice = "Name it with --text (by number, with --no-header, if the file has no header)."
    if len(names) == 1:
        advice = "Name it with --text or, if that is a review and the file has no header, pass --no-header."
    elif any(plain_name(name) in KEYS[:-1] for name in names):
        advice = "Name it with --text or, if this is a list of products, pass the file with --catalog."
    raise InputError(f"no column of review text among {listing(names)}. {advice}", candidates=names[:40])


def choose_domain(names: Sequence[str], options: ReadOptions) -> tuple[tuple[str, ...], str | None]:
    """The category columns from the top level down, and the column to use where they are empty."""
    if options.domain:
        return tuple(named(names, name, "--domain") for name in options.domain), None

    usual = partial(_choose, names, option="--domain")
    main, path = usual(_MAIN), usual(_PATH)
    department, category, *below = map(usual, _LEVELS)
    if not category and department:
        category = usual(_BELOW_DEPARTMENT)
    top = department or (None if category else main)
    ladder = tuple(name for name in (top, category, *below) if name)

    choices = _numbered_levels(names, _NUMBERED_LEVEL)
    choices += [(path,)] if path else []
    choices += [ladder] if ladder and (category or not choices) else []
    if len(choices) > 1:
        spelled = [" > ".join(choice) for choice in choices]
        raise InputError(
            f"the categories could be in {listing(spelled)}. Choose with --domain, once for each level.",
            candidates=spelled,
        )
    sole = _sole(names, _TAGS * options.tags + _LIKELY_CATEGORY)
    likely = _numbered_levels(names, _LIKELY_LEVEL) or [(sole,) if sole else ()]
    domain = choices[0] if choices else likely[0] if len(likely) == 1 else ()
    return domain, None if main in domain else main


def _numbered_levels(names: Sequence[str], pattern: re.Pattern[str]) -> list[tuple[str, ...]]:
    families: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        if match := pattern.fullmatch(plain_name(name)):
            families.setdefault(match[1], []).append((int(match[2]), name))
    return [tuple(name for _, name in sorted(family)) for family in families.values()]


def named(names: Sequence[str], name: str, option: str, what: str = "columns") -> str:
    """The column that the user named, however they spelt it."""
    for exactness in range(3):
        found = [each for each in names if plain_name(_spellings(each)[exactness]) == plain_name(name)]
        if exactness == 2 and option == "--text":
            found = [each for each in found if not _gives_way(each, names, TEXT)]
        if name in found or len(found) == 1:
            return name if name in found else found[0]
    raise InputError(f"{option} {name!r} is not one of the {what}: {listing(names)}.", candidates=names[:40])


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:40])
    return f"{shown} and {len(names) - 40} more" if len(names) > 40 else shown


def _fitting(names: Sequence[str], groups: Groups) -> list[str]:
    """The names that match the first group that any does."""
    fits = (
        [name for name in names if _keys(name) & group and not _gives_way(name, names, groups)]
        for group in groups
    )
    return next(filter(None, fits), [])


def _choose(names: Sequence[str], usual: Groups, option: str) -> str | None:
    if len(found := _fitting(names, usual)) > 1:
        advice = "Name one, or repeat it to join them." if option == "--text" else "Name one."
        raise InputError(f"more than one column fits {option}: {listing(found)}. {advice}", candidates=found)
    return found[0] if found else None


def _sole(names: Sequence[str], likely: Groups) -> str | None:
    """Of `food_rating` and `service_rating`, neither is the review's rating. The report suggests both."""
    return found[0] if len(found := _fitting(names, likely)) == 1 else None


def _category_matcher(options: ReadOptions) -> Callable[[str], bool]:
    usual = _matcher(options.domain, (_CATEGORY,), _LIKELY_CATEGORY, _TAGS * options.tags)
    levels = () if options.domain else (_NUMBERED_LEVEL, _LIKELY_LEVEL)
    return lambda name: usual(name) or any(level.fullmatch(plain_name(name)) for level in levels)


def _plain(*names: str | None) -> frozenset[str]:
    return frozenset(plain_name(name) for name in names if name)
