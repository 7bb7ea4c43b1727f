"""Invented, model-labelled descriptions that are kept out of the picker's examples."""

from zouroboros.skills.unstuck import examples, picker

HELD_OUT = {
    "hacker": """
        The accounting package we have to integrate with has no API whatsoever, only a desktop window.
        Our mail provider stops us at 500 messages a day and the newsletter has 9,000 subscribers.
        The hospital won't let any of our software talk to the outside world.
        I have the fix ready but merges need a reviewer from a team that's been dissolved.
        The serverless platform doesn't keep connections open, and the protocol depends on that.
        We're on a shared host with PHP 5 and the library needs 8.
        Procurement takes three months to buy a forty dollar licence.
        The video site disallows embedding on other domains and the course is built around those videos.
        The controller has just two interrupt pins and I have five sensors.
        My visa-sponsoring employer's VPN cuts off the package index.
        The query tool shows at most 10,000 rows and disables export.
        To get the certificate they want a company registration, and we aren't a company.
        We can't alter the message format because devices in the field will never be updated.
        The sandboxed plugin runtime has no file access and I need to load a dictionary.
        Only the CFO can create API tokens and she's declined.
        The cluster kills any job over four hours and the simulation can't be done in under nine.
    """,
    "researcher": """
        The counter is sometimes one higher than the number of rows and I've stared at it all afternoon.
        I get "invalid state" from the library, and there's no hint of which state or why.
        Deploys succeed, yet the old version keeps being served to a few people.
        The script behaves differently under cron than in my shell.
        I've never written a shader and the screen is just black.
        We lose roughly a megabyte of heap an hour and can't find who's holding it.
        The checksum matches on the sender and not on the receiver, and the bytes look identical in the dump.
        I can't tell whether it's the driver, the cable or my code.
        After logging in, some people land back on the login page, and we've no notion what sets them apart.
        My query returns duplicates and I can't see how the join could produce them.
        The model scores well offline and terribly live, and I can't explain the gap.
        There's a two-second pause before main even starts.
        The tests began failing on a commit that only changed a comment.
        I don't get how these macros expand.
        The alert fires at the same minute each day and no job runs then.
        It says the module isn't found while it's sitting right there in the folder.
    """,
    "simplifier": """
        The signup flow now has eleven steps, four vendors and its own state machine.
        I meant to add dark mode and I'm halfway through building a theming engine.
        There are so many things to fix in this app that I just flick between them.
        The interface has thirty methods and most implementations need two.
        Our roadmap for the prototype reads like that of a mature product.
        I've drawn the architecture three times and each drawing has more boxes.
        It takes five config files and a code generator to add a route.
        The report builder tries to support any conceivable report and I can't get one to come out.
        I'm in way over my head with the number of pieces this has.
        The one-liner has become 400 lines of flags and fallbacks.
        We're changing the language, the database and the cloud provider in the same project.
        My solution needs a glossary.
        I've got a mile-long list of must-haves and a week.
        The class hierarchy is nine deep for three kinds of shape.
        The scope has tripled since the kickoff.
        All this ceremony just to store a user's preference.
    """,
    "architect": """
        Patch the importer and the exporter fails; patch the exporter and the importer does.
        We've had to correct the discount calculation separately in web, mobile and the back office, more than once.
        The same outage has happened three Mondays running, despite a fix each time.
        Touching the navigation code is a gamble, as something far away always stops working.
        Every feature has to be threaded through one giant manager object, and they collide there.
        Our tests break in droves whenever an internal detail shifts.
        The queue consumer and the API both update the balance and keep clobbering one another.
        Each customer-specific tweak ends up hurting some other customer.
        I've closed five bugs this week and caused six.
        The libraries all depend on each other so none can be released alone.
        Error handling is different in every layer, and each change lets a new failure slip through.
        The timezone bug is back for the fourth time, in a different screen.
        We bolt another exception onto the workflow each month and it gets shakier.
        If the schema changes, thirty queries scattered through the code fail one by one.
        Stability gets worse with every fix we ship.
        The two copies of the permission list keep disagreeing.
    """,
    "contrarian": """
        I've made the import three times faster and then learned that it runs once a year.
        Are we sure customers want to customise this?
        The plan is to add more tests, but our outages have all been config mistakes.
        We keep refining the pitch deck, and perhaps the product is the trouble.
        They asked for notifications; I think they really just want to stop checking.
        The KPI is met and the people it was supposed to help see no change.
        I'm not sure this migration has any benefit beyond being modern.
        We take it for granted that the data has to be exact.
        After all that work on the API, partners still email us spreadsheets.
        Why do we have a staging environment that nobody trusts or looks at?
        I wonder if we're answering a question that no one asked.
        The feature tested well and has had eleven users in a year.
        Perhaps the limit that we're trying to raise is there for a good reason.
        We're rebuilding it like for like without asking if it should work that way.
        The harder we push on page views, the less money we make.
        Suppose we just didn't do it. Who would mind?
    """,
}
CASES = [(persona, line.strip()) for persona, text in HELD_OUT.items() for line in text.strip().splitlines()]


def test_four_in_five_unseen_descriptions_get_their_persona():
    known = examples.FILE.read_text()
    assert not [text for _, text in CASES if text in known]
    right = sum(picker.rank(text)[0].persona == persona for persona, text in CASES)
    print(f"{right} of {len(CASES)}")
    assert right >= 0.8 * len(CASES)
