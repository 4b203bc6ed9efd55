"""Whether a story keeps to the few constructions on which we trust ourselves to accuse it.

An answer has a check that a refusal lacks: every number found its place, and the sums came out.
So this is a list of what is allowed, and whatever the engine learns later stays outside it.
"""

from core.auditing.words import load_words
from core.engine.interpret.interpreter import Interpretation
from core.engine.interpret.records import Record
from core.engine.interpret.relations import Compared, descriptions
from core.engine.interpret.story import Story

_MOST_OPERATIONS = 60
_FRAMES = frozenset(
    {"have", "stay", "get", "harvest", "add", "earn", "buy", "make", "give", "sell", "pay", "use"}
    | {"put", "remove", "arrive", "depart", "move", "see", "travel", "act", "share", "cost"}
    | {"part", "mention"}
)
_MARKS = frozenset(
    {"past", "premise", "progressive", "now", "later", "left", "still", "start", "manner"}
    | {"listed", "more", "another", "elided", "partitive", "also", "doer", "there"}
    | {"of any", "in any"}
    | {"question", "compared", "declared", "from a rate", "contents", "to buy"}
)
_SHARING_MARKS = frozenset({"equal", "definite", "pronoun", "passive", "among", "into"})
_ROLES = frozenset({"place", "time", "to", "from", "goods", "doing", "among"})
_CONVENTIONS = ("gender", "they_are_all")


def is_plain(reading: Interpretation) -> bool:
    story, graph = reading.story, reading.graph
    sides = [side for relation in reading.relations for side in descriptions(relation)]
    trusted = {story.lexicon.conventions.get(name) for name in (*_CONVENTIONS, *_if_alone(story))}
    return (
        bool(story.asked)
        and len(graph.operations) <= _MOST_OPERATIONS
        and not (story.aside or load_words().exhausting.search(graph.text))
        and not any(map(str.isdigit, "".join(label.of(graph.text) for label in graph.labels)))
        and not _may_be_sized(story)
        and trusted.issuperset(graph.assumptions)
        and all(isinstance(relation, Compared) for relation in reading.relations)
        and all(
            _only_sets_the_scene(story, record) if is_scene(record) else is_plain_record(record)
            for record in (*story.records, *story.mentions, *sides)
            if not (record.has("declared") and graph.question.holds(record.span))
        )
    )


def _may_be_sized(story: Story) -> bool:
    """The 2 of "2-pound bags" is a weight, although it stands where a count would."""
    words = {word for record in story.told for kind in record.kinds for word in kind.modifiers}
    return not words.isdisjoint(story.lexicon.units.by_word)


def is_scene(record: Record) -> bool:
    """Whether a record counts nothing, so that the graph is blind to whatever it may imply."""
    return record.amount is None and not record.has("question", "compared")


def is_sharing(record: Record) -> bool:
    return "share" in record.frame


def _if_alone(story: Story) -> tuple[str, ...]:
    """A pronoun in the story cannot be mistaken while only one party has been spoken of."""
    asked_at = min((query.span.start for query in story.asked), default=0)
    pronouns = load_words().pronoun.finditer(story.builder.text, 0, asked_at)
    last = max((pronoun.start() for pronoun in pronouns), default=0)
    earlier = (record for record in story.records if record.span.end <= last)
    parties = {party for r in earlier for party in (*r.subject, *r.role("to", "from"))}
    return ("last_subject",) if len(parties) <= 1 else ()


def _only_sets_the_scene(story: Story, scene: Record) -> bool:
    """An opening sentence does. A later one may be doing something."""
    is_first = all(scene.index <= record.index for record in story.records if record.amount)
    return is_first and not (scene.mentions or scene.has("not"))


def is_plain_record(record: Record) -> bool:
    is_sum = record.has("question", "declared") or len(record.subject) > 1
    allowed = _MARKS | ({"total"} if is_sum else set())
    if is_sharing(record) or "mention" in record.frame:
        allowed |= _SHARING_MARKS
    return (
        record.frame.name in _FRAMES
        and record.marks <= allowed
        and all(role.name in _ROLES for role in record.roles)
        and (is_sharing(record) or not record.mentions)
        # After "a bag of marbles", "gave away 5" is of marbles, but we may have taken it of bags.
        and not (record.has("elided") and any(k.of and not k.measure for k in record.kinds))
    )
