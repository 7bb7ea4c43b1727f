"""A seed: what is to be achieved, and how to tell. seeds/seed.schema.json describes the same shape."""

from msgspec import Struct


class Principle(Struct, frozen=True):
    name: str
    description: str
    weight: float


class ExitCondition(Struct, frozen=True):
    name: str
    description: str
    criteria: str


class Seed(Struct, frozen=True, kw_only=True):
    id: str
    created: str
    status: str
    goal: str
    constraints: list[str]
    acceptance_criteria: list[str]
    evaluation_principles: list[Principle]
    exit_conditions: list[ExitCondition]
