"""The English in which people ask for work, by what it says about the work.

Each list is split at commas and line ends. An entry is a regular expression that takes the usual endings, so `renam`
finds "rename" and "renaming". `~` stands for one word or none. Texts come in lower case, with "n't" spelt out.
"""

import re


def _cues(entries: str) -> re.Pattern[str]:
    entries = entries.replace("~ ", r"(?:\w+ )?")
    stems = sorted(filter(None, (entry.strip() for entry in re.split(r"[,\n]", entries))), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(stems)})(?:e|s|es|d|ed|ing|ly)?\b")


# What is asked for.
ROUTINE = _cues(r"""
    renam, (?:re)?format(?:ting|ted)?(?= (?:the|this|these|that|my|our|all|every|it)), reformat(?:ting)?, indent, lint
    sort(?! out), alphabeti[sz], capitali[sz], (?:upper|lower) ?case, bump, list, print, show(?! that), display, count
    echo, say, greet, look up, grep, tell me, remind me, summari[sz], translat, proofread, reword, rephras
    spell(?:-?check)?, trim, strip, (?:un)?comment out, uncomment, copy, what(?:'s| is| are| does| time| version)
    which (?:file|version|line|port|branch), where(?:'s| is| are), who, how many, tidy, pretty-?print, reply with, mark
    classify, label, defin(?=e the (?:word|term)), (?:is|are) (?:this|these|there), how do (?:i|you)
""")
DETAIL = _cues(r"""
    typo, spelling, misspel(?:l|t|ling), grammar, wording, punctuation, whitespace, blank line, newline, indentation
    comma, semicolon, comment, docstring, readme, changelog, copyright, version(?: number| string)?, label, caption
    heading, title, tooltip, placeholder, colou?r, font, padding, margin, icon, badge, link, url, unused \w+, variable
    constant, (?:log|print|debug|import) (?:line|statement|message|level), (?:error|commit|welcome) message, gitignore
    type (?:hint|annotation), default value, one-liner, haiku, sentence, tabs, date, year, name, text, formatting
    formatter, linter, logo, footer, banner, regex, alias, todo, file, folder, line, word, import, string, emoji, notice
    header, bracket, description
""")
EDIT = _cues(r"""
    add, fix, correct, chang, updat, set, remov, delet, drop, replac, mov, swap, mak, writ, creat, put, insert, convert
    turn, rais, lower, increas, decreas, enabl, disabl, run, check, find, explain, describ, document, extract, generat
    get, give, draft, pin, adjust, tweak, test
""")
BUILD = _cues(r"""
    implement, teach, (?:re)?build, develop, integrat, refactor, rewrit, rework, restructur, reorgani[sz], overhaul
    migrat, (?<!the )port(?= (?:the|our|this|it)), upgrad, (?:re)?design, (?:re-?)?architect, set up, wire up, hook up
    automat, introduc, extend, support, handl, split, decoupl, consolidat, moderni[sz], paralleli[sz], harden, deploy
    roll out, backfill, instrument, train, scale, break (?:up|apart), untangl, come up with, sort out, put together
    feature, ability to, so that (?:users|people|customers|admins), (?:let|allow) (?:users|people|customers|admins)
""")
REASON = _cues(r"""
    why, debug(?:ging)?(?! (?:log|print|line|statement|level|flag|mode)), diagnos, investigat, troubleshoot, root cause
    (?:figure|work|find) out, track down, hunt down, look into, get to the bottom
    what(?:'s| is) (?:causing|wrong|going on), analy[sz], audit, review, evaluat, assess, compar, weigh, trade-?off
    pros and cons, prove, deriv, optimi[sz], profil, speed up, faster, slow(?:er)?, intermittent, flaky, sporadic
    random(?=ly), sometimes, occasional, under load, race, deadlock, leak, hang, crash, corrupt(?:ion)?, regression
    bottleneck, inconsisten(?:t|cy), nondeterministic, freez, time[sd]? out, plan, propos, research, recommend
    should we, best way, best approach, how (?:should|would|can) we, without (?:breaking|downtime|losing|changing)
    edge case, no one knows, nobody knows, twice, stale, show that, cause of, keeps? \w+ing, out of memory, oom
    takes \w+ (?:second|minute|hour), n\+1, reproduc
""")
QUESTIONING = _cues(r"why, best, causing, wrong, going on, should, trade-?off, root cause")
FAULT = _cues(r"""
    bug, fail(?:ure)?, broken, break, wrong, incorrect, exception, \w*error, unexpected, ignor, missing, not, no longer
    stopped
""")

# What it is about.
MACHINERY = _cues(r"""
    api, endpoint, (?:micro)?service, database, schema, quer(?:y|ie), index, cach, queue, pipeline, worker, scheduler
    parser, compiler, algorithm, protocol, middleware, backend, frontend, server, client, cluster, shard
    replica(?:tion)?, transaction, concurren(?:t|cy), thread, async(?:hronous)?, lock(?:-free)?, distributed, consensus
    architecture, framework, system, layer, engine, monolith, infrastructure, webhook, websocket, stream
    paginat(?:ion)?, retr(?:y|ie), rate limit(?:er)?, backoff, validation, migration, integration
    (?:unit|integration|end-to-end|e2e) test, test suite, dashboard, search, upload, notification, session, login
    oauth2?, sso, jwt, sync, ci, kubernetes, latency, memory, performance, throughput, compatib(?:le|ility), rollback
    failover, tenant, plugin, real-?time, offline, workflow, authentication, tests, coverage, module, logic, monitoring
    logging, error handling, terraform, docker, redis, kafka, graphql, crud
""")
RISK = _cues(r"""
    prod(?:uction)?, live, customer, user data, payment, billing, checkout, money, secur(?:e|ity), vulnerabilit(?:y|ie)
    auth(?:entication|ori[sz]ation)?, permission, credential, password, encrypt(?:ion)?, privacy, compliance, gdpr
    invoice, injection, downtime, outage, data loss, backup
""")
SETTING = _cues(r"(?:chang|set|rais|lower|increas|decreas|updat|pin)e? ~ ~ ~ ~ ~ ~ to (?:\d+\w*|true|false)$")
WIDE = _cues(r"""
    across, throughout, everywhere, entire, whole, codebase, end[- ]to[- ]end, from scratch, \w+-wide, multi-?\w+
    (?:all|every|each) ~ ~ (?:service|module|package|repo|repositorie|caller|call site|endpoint|team|client|table)
    (?:\d\d+|dozens of|hundreds of|several|many) ~ (?:file|service|module|package|repo|table|team|component)
""")
NARROW = _cues(r"""
    (?:one|single)[- ](?:line|word|file|function|character), line \d+, trivial, tiny, small, quick, simple, minor
    hello world, helper
""")

# Whether it sets direction, and whether it can be undone.
CHOOSING = _cues(r"""
    decid, decision, choos, choice, pick, settl, commit(?:ting)? (?:to|us), make the call, final call, should we
    whether to, go with, bet on
""")
STEERING = _cues(r"""
    (?:set|sets|setting|shape|shapes|determines?) ~ ~ (?:direction|course|future), strategic, foundational, pivot
    (?:everything|all|every) ~ ~ ~ (?:build|built|depend|rest|follow|inherit), architectural (?:decision|direction)
""")
DECIDING = _cues(r"""
    decid, decision, choos, choice, pick, select, settl, commit(?:ting)? (?:to|us|the company), standardi[sz], adopt
    figure out, defin, (?:re)?design, (?:re-?)?architect, establish, determin, finali[sz], lock (?:in|down), freez, bet
    agree on, should we, whether, which \w+ ~ (?:should|will|do) we, make the call, final call, lay (?:down|out)
    go with, set the, nail down, sign, switch, mov, migrat, replac, relicens, open-?source, specify, draw up, work out
    plan, rewrit, migration, redesign, creat, propos, introduc, transition, split, merg, what \w+ (?:should|will|do) we
""")
FOUNDATION = _cues(r"""
    architectur(?:e|al), strateg(?:y|ic), direction, roadmap, foundation(?:al)?, platform, (?:tech(?:nology)? )?stack
    vendor, provider, licen[sc](?:e|ing), (?:data|domain|identity|tenancy|pricing|business|security|consistency) model
    schema, database, datastore, storage engine, protocol, (?:wire|file|storage|on-disk|data) format, api, sdk, abi
    framework, language, standard, polic(?:y|ie), scheme, (?:shard(?:ing)?|partition) key, monolith, microservice, cloud
    tenant, company, organi[sz]ation, contract, (?:build|built|depend|rely) (?:on|upon|against), everything else
    every team, (?:all|every) (?:future|later), going forward, from now on, long[- ]term
""")
DISPOSING = _cues(r"delet, drop, purg, wip, eras, destroy, truncat, remov, revok, rotat, force[- ]push, send, overwrit")
FINAL = _cues(r"""
    never ~ break, (?:later|afterwards) (?:would|will) be ~ (?:impossible|expensive|painful|costly|hard)
    irreversibl[ey], irrevocabl[ey], permanent, for good, forever, for ever, once and for all, one[- ]way, set in stone
    no (?:way|going|turning|coming|path|road) back, point of no return, no (?:rollback|undo|do-?over|second chance)
    lock(?:s|ed|ing)?(?: \w+)?[- ]in(?:to)?, stuck with, live with, one (?:shot|chance), binding, non-?reversible
    baked into, (?:revers|undo|chang|switch)ing ~ ~ (?:later|afterwards) (?:would|will|is|means)
    for the life(?:time)? of, (?:is|be) final, no second, tie[sd]? us, commits us, burn ~ (?:bridge|boat), only ~ ~ once
    high-stakes, (?:is|be|becomes?) immutable, (?:can not|not be able to|no way to) ~ ~ ~ (?:afterwards|later|redo)
    (?:not|never|impossible|hard|costly|expensive|difficult|no way) ~ ~ ~ ~ (?:undo|undon|revers|reversible|revert)
    (?:not|never|impossible|hard|no way) ~ ~ ~ (?:roll|go|take|taken|walk|switch|turn)(?:ed)? ~ back, not ~ ~ back out
    (?:can not|never|not be able to|impossible to|hard to) ~ ~ (?:chang|revisit|alter|withdraw|unwind)n?
    (?:next|for|coming) ~ (?:years|decade), (?:\w+|\d+)-year, once ~ (?:published|shipped|signed|released)
""")
LASTING = _cues(r"""
    public ~ (?:api|sdk|interface), (?:wire|on-disk) (?:format|protocol), relicens, open-?source (?:the|our)
    (?:shard(?:ing)?|partition) key, (?:all|every) future, long[- ]term, freeze the
    (?:whole|entire) (?:company|platform|product), company-wide
    (?:core|primary|foundational) ~ (?:architecture|database|datastore|data model), third parties
""")
REVOCABLE = _cues(r"""
    (?:is|fully|easily|are) reversible, can (?:always |easily )?(?:be )?(?:chang|revisit|undo|undon|revert|swap|roll)
    (?:easy|cheap) to (?:change|undo|revert|reverse|swap|switch), prototype, throwaway, proof of concept, for now, toy
    temporar(?:y|ily), feature flag, hackathon, (?:not|nothing is) (?:permanent|final|binding|irreversible|locked)
""")
