"""Finds what each column means from its name. Where two could be meant, the user is asked."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from connote.errors import InputError
from connote_trainer.reading.grids import Wanted
from connote_trainer.reading.options import ReadOptions

# Names are compared without case, spaces or punctuation. A later group counts where no earlier one is found.
Groups = tuple[frozenset[str], ...]


def _groups(*groups: str) -> Groups:
    return tuple(frozenset(group.split()) for group in groups)


TEXT = _groups(
    "text reviewtext reviewstext reviewbody review reviewcontent reviewcomment reviewcommentmessage body "
    "content comment commenttext customerreview fullreview textreview feedback verifiedreviews",
    "reviews comments sentence message reviewdescription texte texto testo tekst kommentar commentaire "
    "comentario rezension avis reseña recensione отзыв текст 评论 评论内容 レビュー 本文 리뷰",
)
RATING = _groups(
    "rating ratings stars star starrating overall overallrating reviewrating reviewsrating reviewstars "
    "userrating customerrating score reviewscore",
    "rate sterne bewertung étoiles estrellas puntuación оценка рейтинг 评分 評価 평점",
)
LABEL = _groups("label sentiment polarity sentimentlabel", "labels")
USER = _groups("userid reviewerid customerid authorid reviewuserid", "user username")
KEYS = ("parentasin", "asin", "productid", "itemid", "businessid", "gmapid", "sku", "clothingid", "id")
PRODUCT = _groups(*KEYS[:-1], "appid placeid listingid", "product productname producttitle itemname")

_PATH = _groups("categories categorypath categorytree breadcrumb breadcrumbs taxonomy")
_MAIN = _groups("maincategory maincat")
_LEVELS = (
    _groups("department departmentname dept"),
    _groups(
        "category categoryname productcategory productcategoryname domain cat",
        "producttype genre path kategorie catégorie categoría categoria категория 类别 分类 カテゴリ",
    ),
    _groups("subcategory subcategoryname subcat productsubcategory subdomain"),
    _groups("subsubcategory"),
)
_BELOW_DEPARTMENT = _groups("class classname aisle")
_NUMBERED_LEVEL = re.compile(r"(cat|category|categorylevel|categoryl|level|lvl|l|domain)(\d\d?)")
_CATEGORY = frozenset().union(*_PATH, *_MAIN, *_BELOW_DEPARTMENT, *(g for level in _LEVELS for g in level))


@dataclass(frozen=True)
class Columns:
    text: str
    rating: str | None = None
    label: str | None = None
    domain: tuple[str, ...] = ()
    fallback_domain: str | None = None  # For rows whose own category is empty.
    user: str | None = None
    product: str | None = None


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """`Review Text`, `reviewText` and `review_text (en)` are one name."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", name) or name


def wanted_in_reviews(options: ReadOptions, all_columns: bool = False) -> Wanted:
    text = _plain(options.text) or frozenset().union(*TEXT)
    ratings = _plain(options.rating, options.label) or frozenset().union(*RATING, *LABEL)
    others = _plain(options.user, options.product).union(*USER, *PRODUCT, text, ratings)
    catalog = wanted_in_catalog(options)

    def known(name: str) -> bool:
        if plain_name(name) in others:
            return True
        return catalog.essential(name) if options.catalog else _is_category(name, options)

    return Wanted(
        known,
        essential=lambda name: plain_name(name) in text,
        is_rating=lambda name: plain_name(name) in ratings,
        header=options.header,
        encoding=options.encoding,
        all_columns=all_columns,
    )


def wanted_in_catalog(options: ReadOptions) -> Wanted:
    keys = _plain(*(options.key or "").split("=")) or frozenset(KEYS)
    return Wanted(
        known=lambda name: plain_name(name) in keys or _is_category(name, options),
        essential=lambda name: plain_name(name) in keys,
    )


def choose_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    text = _choose(names, options.text, TEXT, "--text")
    if text is None:
        advice = "Name it with --text (by number, with --no-header, if the file has no header)."
        if any(plain_name(name) in KEYS[:-1] for name in names):
            advice = "Name it with --text or, if this is a list of products, pass the file with --catalog."
        raise InputError(f"no column of review text among {listing(names)}. {advice}", candidates=names[:40])
    given = (options.rating, options.label, options.user, *options.domain)
    free = [name for name in names if name != text and plain_name(name) not in _plain(*given)]

    def choose(name: str | None, usual: Groups, option: str) -> str | None:
        return _choose(names if name else free, name, usual, option)

    rating = label = None
    if options.labels:
        rating = None if options.label else choose(options.rating, RATING, "--rating")
        label = None if rating else choose(options.label, LABEL, "--label")
    domain, fallback = (
        ((), None) if options.catalog else choose_domain(names if options.domain else free, options)
    )

    def first(name: str | None, usual: Groups, option: str) -> str | None:
        """No review's meaning hangs on these columns, so a second candidate is no cause to stop."""
        found = (each for group in usual for each in free if plain_name(each) in group)
        return named(names, name, option) if name else next(found, None)

    user, product = first(options.user, USER, "--user"), first(options.product, PRODUCT, "--product")
    return Columns(text, rating, label, domain, fallback, user, product)


def choose_domain(names: Sequence[str], options: ReadOptions) -> tuple[tuple[str, ...], str | None]:
    """The category columns from the top level down, and the column to use where they are empty."""
    if options.domain:
        return tuple(named(names, name, "--domain") for name in options.domain), None

    def usual(groups: Groups) -> str | None:
        return _choose(names, None, groups, "--domain")

    main, path = usual(_MAIN), usual(_PATH)
    department, category, *below = map(usual, _LEVELS)
    if not category and department:
        category = usual(_BELOW_DEPARTMENT)
    top = department or (None if category else main)
    ladder = tuple(name for name in (top, category, *below) if name)

    families: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        if match := _NUMBERED_LEVEL.fullmatch(plain_name(name)):
            families.setdefault(match[1], []).append((int(match[2]), name))
    choices = [tuple(name for _, name in sorted(family)) for family in families.values()]
    choices += [(path,)] if path else []
    choices += [ladder] if ladder and (category or not choices) else []
    if len(choices) > 1:
        spelled = [" > ".join(choice) for choice in choices]
        raise InputError(
            f"the categories could be in {listing(spelled)}. Choose with --domain, once for each level.",
            candidates=spelled,
        )
    domain = choices[0] if choices else ()
    return domain, None if main in domain else main


def named(names: Sequence[str], name: str, option: str) -> str:
    """The column that the user named, however they spelt it."""
    found = name if name in names else _choose(names, None, (_plain(name),), option)
    if found is None:
        raise InputError(
            f"{option} {name!r} is not one of the columns: {listing(names)}.", candidates=names[:40]
        )
    return found


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:40])
    return f"{shown} and {len(names) - 40} more" if len(names) > 40 else shown


def _choose(names: Sequence[str], given: str | None, usual: Groups, option: str) -> str | None:
    if given:
        return named(names, given, option)
    for group in usual:
        found = [name for name in names if plain_name(name) in group]
        if len(found) > 1:
            raise InputError(
                f"more than one column fits {option}: {listing(found)}. Name one.", candidates=found
            )
        if found:
            return found[0]
    return None


def _is_category(name: str, options: ReadOptions) -> bool:
    name = plain_name(name)
    if options.domain:
        return name in _plain(*options.domain)
    return name in _CATEGORY or bool(_NUMBERED_LEVEL.fullmatch(name))


def _plain(*names: str | None) -> frozenset[str]:
    return frozenset(plain_name(name) for name in names if name)
