"""The classes of English words that sentences are read by. A word in none of them is taken to be specific."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _with_plurals(words: str) -> frozenset[str]:
    return _set(words) | {f"{word}s" for word in words.split()}


ACTIONS = _set("""
    add align allow anonymise anonymize append apply approve archive ask assign attach award back ban bill block bump
    cache calculate call cancel cap capitalise capitalize center centre change charge check clamp clear close collapse
    combine commit compare compress compute configure confirm convert copy count create crop cut debounce decode
    decrease decrypt deduct deduplicate default delete deliver deny deploy deprecate detect dim disable disallow discard
    dismiss downgrade download draft draw drop duplicate embed emit enable encode encrypt enforce escalate escape
    exclude expand expire export expose extend extract fall fetch fill filter flag forbid format forward freeze generate
    give grant group hash hide highlight hold ignore import include increase index inline insert install invalidate join
    label let limit link load lock log lower lowercase mark mask match merge mount move multiply mute normalise
    normalize omit open order pad paginate parse pause permit pin place play plot populate post prefill prefix prepend
    prevent prompt prune publish pull purge push put quote raise rank read rebuild recalculate record redact reduce
    refresh refund register reload remember remind remove rename reorder repeat replace require resend reset resize
    restart restore restrict resume retry reverse revert revoke rotate round run sample sanitise sanitize save scale
    schedule scroll select serialise serialize serve set shorten shuffle sign skip snap sort split start stop store
    stream strip submit subtract sum summarise summarize suppress suspend swap switch sync tag throttle toggle translate
    transpose treat trigger trim truncate turn underline unlock update upgrade upload uppercase use validate verify wait
    wrap write zip
""")
OUTCOMES = _set("""
    accept alert answer appear become complete contain disappear display email emit end equal exit fail finish fit get
    land list notify output pass point print produce raise receive redirect refuse reject render reply report respond
    result return say see send show succeed tell throw warn yield
""")
"""What can be watched happening."""
UNDERTAKINGS = _set("build design develop implement integrate introduce migrate port provide rewrite support")
"""A kind of work, of any size."""
WISHES = _set("""
    address adjust assess audit beautify boost clean consider correct deal debug do enhance ensure evaluate explore
    figure finalise finalize fix handle harden help improve investigate look make manage modernise modernize optimise
    optimize overhaul polish redesign redo refactor refine reorganise reorganize repair resolve restructure rethink
    revamp review revise revisit rework secure simplify solve speed streamline tackle take think tidy tighten tune tweak
    work
""")
"""They name a hope, and not the change that would meet it."""
LIGHT = UNDERTAKINGS | _set("add change create generate give move put remove replace set turn update use write")
"""They say nothing without their object."""
SUBSTITUTIONS = _set("""
    bump cap change correct decrease downgrade fix increase lower pin raise reduce rename replace set shorten swap
    switch update upgrade
""")
TRENDS = _set("decrease increase lower raise reduce shorten")
"""With only a figure to reach, they state an aim and not an edit."""
REMOVALS = _set("delete drop remove uninstall")
KEEPING = _set("keep keeping keeps leave leaving preserve preserving remain remains retain stay stays avoid")
KEPT = _set("alone identical intact same unaffected unchanged untouched")
DESIRES = _set("want wants need needs like expect expected expecting propose suggest")
VERBS = ACTIONS | OUTCOMES | UNDERTAKINGS | WISHES | KEEPING

FAULTS = _set("""
    broke broken breaks bug crash crashed crashes currently error exception fail failed failing fails flaky freezes
    hangs incorrect incorrectly leak leaks raises slow throws today traceback wrong wrongly
""")
OPEN_ENDS = _set("etc tbd tbc todo somehow whatever whichever wherever")
DOUBTS = _set("alternatively guess ideas maybe perhaps possibly probably thoughts unclear unsure wonder wondering")
LIMITS = _set("above below between exactly least max maximum min minimum most over than under within")
CONTRASTS = _set("instead rather")
EACH = _set("each every per")
ORDERS = _set("alphabetical alphabetically ascending descending highest largest lowest newest oldest smallest")
UNITS = _with_plurals("""
    ms millisecond s sec second min minute h hour day week month year kb mb gb kib mib gib byte px pixel percent x time
""")
DEADLINES = _with_plurals("asap deadline sprint tomorrow budget meeting quarter")
IDIOMS = frozenset(("or more", "or less", "no more", "no less", "for good", "how many", "how much", "as well"))
UNATTACHED = _set("""
    above across after all along another any around as before behind below both down each either from her in like next
    off on once out otherwise over past so that then these this those through up
""")
"""Determiners and prepositions that need nothing after them, as in "log in" and "keep both"."""
CHATTER = _set("you your thanks thank sorry cheers hi hello hey regards appreciate appreciated")
TESTS = _with_plurals("test suite check pytest ci build lint linter mypy benchmark")

_CLASSES = {
    "d": "a an the this that these those its their his her our my your each every all any both another either",
    "p": "about above across against along among around as at behind below beside between by down during for from in"
    " inside into like next of off on onto out outside over past per than through to toward under up using via with"
    " within",
    "c": "after before if once unless until upon when whenever where while whose otherwise",
    "m": "can cannot could may must shall should will would ought",
    "b": "am are be been being is was were has have had does did",
    "n": "no not never only without except excluding nor nothing none neither",
    "j": "and but so then because since although though",
    "o": "or which who what how why whether",
    "r": "i we it they he she them us me you there everyone everybody someone anyone itself",
    "f": "please kindly just also really very actually basically simply always still now already generally even too"
    " quite totally definitely ideally first finally again automatically immediately currently maybe perhaps able",
    "9": "zero two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty"
    " ninety hundred thousand twice half third fourth fifth sixth seventh eighth ninth tenth",
    "v": """
        acceptable accordingly accurate adequate amazing annoying appropriate appropriately attractive awesome bad
        beautiful best better bit cleaner cleanly clearer clunky compelling comprehensive confusing consistent cool
        correctly cumbersome decent delightful easier easily easy effective effectively efficient efficiently elegant
        engaged engaging enough enterprise-grade etc excellent fancy fast faster few fine flexible fresh friendlier
        friendly fun good graceful gracefully great happy helpful important impressive improved innovative intelligent
        interesting intuitive less lot lots maintainable many meaningful messy modern more much necessary needed newer
        nice nicely nicer odd optimal painful perfect perfectly performant pleasant polished poor powerful prettier
        pretty production-ready professional proper properly quick quicker quickly readable reasonable reasonably
        relevant reliable reliably rich robust safer satisfied scalable seamless seamlessly sense sensible sensibly
        simpler sleek slick slicker sluggish smart smarter smooth smoother smoothly snappier snappy snazzy solid some
        somehow something sometimes somewhere stable strange stronger stuff sufficient suitable superior tbc tbd thing
        things tidier todo ugly unreliable usable useful user-friendly usual valuable various weird well whatever
        wherever whichever world-class worse
    """,
}
_GENERIC = """
    anything api app application approach area aspect backend behavior behaviour bug capability case code codebase
    company component criteria criterion constraint customer data design edge else error everything existing expectation
    experience feature file frontend functionality general goal handling improvement infrastructure input interface
    issue logic matter module new one other overall part people performance place platform practice problem process
    product program project quality repo repository requirement rest result security service site software solution
    regression speed standard success support sure system task team test time tool ui update user ux value
    way website whole work wrong break breaking broken possible current acceptance measurable specific expected done
    right correct
"""
CLASS_OF = dict.fromkeys(_with_plurals(_GENERIC), "g") | {
    word: tag for tag, words in _CLASSES.items() for word in words.split()
}
"""d determiner, p preposition, c condition, m modal, b auxiliary, n negation, j joiner, o other link, r pronoun,
f filler, 9 number, v a quality that cannot be measured, g a noun that could mean anything."""
