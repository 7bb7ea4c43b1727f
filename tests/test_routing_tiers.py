"""The tier of a task with no history. The tasks are invented, and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.engine.routing.complexity import assess

TASKS = {
    "frugal": """
        Fix the typo in README.md
        Fix a typo in the distributed consensus architecture document
        rename getUsr to getUser
        Could you please bump the version to 2.4.1?
        What is the capital of Australia?
        Sort these imports alphabetically
        Change the colour of the checkout button to green
        Add a docstring to the payment retry function
        Remove the unused import from the authentication middleware
        Summarise this paragraph in one sentence
        Convert this JSON to YAML
        Write a small helper that reverses a string
        List the files in the migrations folder
        Change the heading to "An irreversible architecture decision"
        Hi, hope your week is going well. When you have a moment, the footer still says 2024. Update the year. Thanks!
        Set the timeout to 30 seconds in config.yaml
        The word 'recieve' is misspelled on the login page
        Correct the spelling in the note about our permanent choice of database
    """,
    "standard": """
        Fix the deadlock
        Why do uploads sometimes vanish?
        Implement OAuth login with refresh tokens
        Add pagination to the orders endpoint and write integration tests for it
        Customers get charged twice when they double-click; get to the bottom of it
        Refactor the billing module so that it no longer reads global state
        Make the report page faster
        Permanently delete the old customer records from production; this cannot be undone
        Choose a web framework for the prototype; we can always change it later
        Propose an architecture for the notification service
        Add rate limiting to the public API
        Fix the typo in the banner, then find out why the nightly job hangs
        Upgrade React from 16 to 19 across all packages
        Write a parser for our query language
        What is the best way to shard this table?
        Drop the legacy table. There is no going back.
        修复支付服务中的并发问题
    """,
    "frontier": """
        Choose the database that the whole platform will be built on; we can't switch back later
        Decide the licence for our SDK. Once published it cannot be withdrawn.
        Design the public API that third parties will depend on for years
        Pick our cloud provider: we are signing a five-year contract
        Monolith or microservices? Make the call, there's no going back
        Define the on-disk format. We will be stuck with it.
        This is an irreversible decision that sets the direction of the product: go multi-tenant or not
        Settle the sharding key for the customer data
        We get one shot at the event schema, and every team will build on it
        Should we move everything to Rust? It is a one-way door.
    """,
}
CASES = [(task.strip(), tier) for tier, tasks in TASKS.items() for task in tasks.strip().splitlines()]


@pytest.mark.parametrize(("task", "tier"), CASES)
def test_a_task_goes_to_its_tier(task, tier):
    assert assess(task).tier == tier


@given(st.sampled_from(CASES), st.integers(2, 20))
def test_length_and_letter_case_change_nothing(case, times):
    task = case[0].rstrip(".")
    assert assess(f"{task.upper()}.\n" * times) == assess(task)


def test_more_work_never_drops_to_the_frugal_tier():
    harder = [task for task, tier in CASES if tier != "frugal" and task.isascii()]
    assert [(task, more) for task in harder for more, _ in CASES if assess(f"{task}\n{more}").tier == "frugal"] == []


@given(st.text())
def test_any_text_has_a_complexity(text):
    assert 0 <= assess(text).complexity <= 1
