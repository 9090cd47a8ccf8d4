"""The closed word classes of English, and its most general words. None is of one domain."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATORS = _words("not no never nothing none nobody neither nor without hardly barely")
COPULAS = _words("is was are were be been being am 're 'm")
AUXILIARIES = _words(
    "do does did have has had having can could will would shall should may might must 'll 'd 've"
)
DETERMINERS = _words("the a an my our their your his its")
SUBJECTS = _words("i we you he she they it who")
INTENSIFIERS = _words(
    "very so too really extremely pretty quite super incredibly rather somewhat absolutely fairly"
)
CONTRASTS = _words("but however although though yet whereas while except")
CONJUNCTIONS = CONTRASTS | _words("and or because if when whenever where unless since whether as")
PREPOSITIONS = _words(
    """of in on at to for with from by about into onto over under after before between through
    during against among around near than like per off out up down upon within across along
    behind despite until via towards toward above below"""
)
PRONOUNS = SUBJECTS | _words(
    """me us him her them this that these those there here which what whom whose how why mine
    ours yours theirs myself ourselves yourself itself themselves himself herself one ones
    everything something anything everyone someone anyone everybody somebody anybody 's"""
)
QUANTIFIERS = _words(
    """some any all each every both either few many much more most less least other others another
    several such same own lot lots two three four five six seven eight nine ten first second"""
)
ADVERBS = _words("just also even still only then again ever always now already almost else etc")
FUNCTION_WORDS = (
    NEGATORS
    | COPULAS
    | AUXILIARIES
    | DETERMINERS
    | INTENSIFIERS
    | CONJUNCTIONS
    | PREPOSITIONS
    | PRONOUNS
    | QUANTIFIERS
    | ADVERBS
)

# What reviews of anything say without naming an aspect. A user's seed overrides this list.
EVERYDAY_WORDS = _words(
    """time times day days week weeks month months year years minute minutes hour hours night today
    people person friend friends family wife husband son daughter kids thing things way reason
    partner girlfriend boyfriend mother father mom mum dad parents sister brother weekend
    review reviews star stars experience money price prices bit part kind problem issue issues
    recommend buy go come try make think know want need say get love use new big little"""
)

ABBREVIATIONS = _words(
    "mr mrs ms dr prof st ave blvd rd jr sr vs etc approx esp incl inc ltd oz lb"
)
# Abbreviations only before a number: "no. 12", but "I said no. They left."
NUMBER_LABELS = _words("no nr vol ver jan feb aug sep sept oct nov dec")


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and any(map(str.isalpha, word))
