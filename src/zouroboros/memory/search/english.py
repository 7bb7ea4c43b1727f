"""The closed word classes of English that search relies on. Text in other languages is searched without them."""


def _words(text: str) -> list[str]:
    return text.split()


STOP_WORDS = frozenset(
    _words("""
    a about above after again all also am an and any are as at be because been before being below between both but by
    can could d did didn do does doesn doing don down during each few for from further had has have having he her here
    hers herself him himself his how i if in into is isn it its itself just ll m many me might more most much must
    my myself no nor not of off on once only or other our ours out over own re s same shall she should so some such t
    than that the their theirs them themselves then there these they this those through to too under until up us ve
    very was wasn we were what when where which while who whom whose why will with would you your yours yourself
    """)
)

_IRREGULAR = _words("""
    arise/arose/arisen become/became begin/began/begun bend/bent bite/bitten bleed/bled blow/blew/blown
    break/broke/broken breed/bred bring/brought build/built burn/burnt buy/bought catch/caught choose/chose/chosen
    come/came deal/dealt dig/dug draw/drew/drawn dream/dreamt drink/drank/drunk drive/drove/driven eat/ate/eaten
    fall/fell/fallen feed/fed feel/felt fight/fought find/found flee/fled fly/flew/flown forget/forgot/forgotten
    forgive/forgave/forgiven freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown
    hang/hung hear/heard hide/hid/hidden hold/held keep/kept know/knew/known lead/led learn/learnt lend/lent lose/lost
    make/made mean/meant meet/met pay/paid ride/rode/ridden ring/rang/rung run/ran say/said see/saw/seen seek/sought
    sell/sold send/sent shake/shook/shaken shoot/shot show/shown sing/sang/sung sink/sank/sunk sit/sat sleep/slept
    speak/spoke/spoken spend/spent stand/stood steal/stole/stolen stick/stuck strike/struck swim/swam/swum
    take/took/taken teach/taught tear/tore/torn tell/told think/thought throw/threw/thrown understand/understood
    wake/woke/woken wear/wore/worn win/won write/wrote/written child/children person/people man/men woman/women
    foot/feet tooth/teeth mouse/mice
    """)
BASE_FORMS = {form: base for base, *forms in (group.split("/") for group in _IRREGULAR) for form in forms}
"""The inflections that Porter's stemmer cannot undo."""

MONTHS = _words("january february march april may june july august september october november december")
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
TIME_WORDS = frozenset(
    _words("yesterday today tonight tomorrow ago recently since last next weekend week weeks month months year years")
    + WEEKDAYS
    + [month for month in MONTHS if month != "may"]
)
NUMBER_WORDS = frozenset(_words("two three four five six seven eight nine ten eleven twelve twice dozen hundred"))
FIRST_PERSON = frozenset(_words("i me my we our"))
SECOND_PERSON = frozenset(_words("you your"))
QUESTION_OPENERS = frozenset(_words("what when where which who whom whose why how is are was were did does has"))
REQUEST_OPENERS = frozenset((verb, whom) for verb in ("can", "could", "would", "will") for whom in ("you", "we"))
ROLES = frozenset(_words("user assistant agent"))
"""Entities that say which side of a conversation spoke, and name nobody."""
