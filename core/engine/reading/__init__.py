"""The reader: turns a problem's text into logical forms, one set for each way to read it.

`readings` is the way in, and `driver` shows the stages. `attempts` chooses among the parses of each
sentence, and then:

    syntax/      unfolds its clauses into simple statements, each with one verb and one thing
    reader       sends each statement, by `assertions/dispatch`, to the package that reads its sort:
      assertions/  counts, events, properties and changes
      rates/       whatever has an "each" or a "per": prices, sizes, speeds
      amounts/     comparisons, equations, parts, and the phrases that name an amount
      topics/      whole problems in a small language: figures, averages, fractions, ratios
      questions/   the question, which is read last
    schedules/   reads a story of times of day as moments, and the stretches between them
    outlines/    reads a story of common divisors, multiples or a pattern as a run of cues instead
    small_talk   finds the words that cannot bear on what `stakes` says is counted or done, and
                 `asides` such subordinate clauses; `scenes` skims a run of them
    finishing/   settles what takes the whole story: scope, time, holders; then builds the forms

They all build on these:

    lots/        makes a lot of one statement, and finds the lots that a phrase refers back to
    reference/   says who "she" is, and what "3 more" counts
    story, draft, marks, phrases   the data, and small helpers for it

The terms:

    lot       some things that are held, or take part in one event: "Ann bought 4 pens for $8"
    draft     a lot while it is being read; the story is the drafts and relations so far
    slot      who, what, where or when of a lot; one that no rule reads leaves the lot in doubt
    measure   one of a lot's numbers, known or not: its count, its money, its time
    amount    a name for one measure of a lot, or for the number of a relation
    relation  a tie between amounts: equal, more, times, each
    count     a lot that says how many are held; a change is one that moves things
    holder    whoever or whatever has things; what one holder has of a kind is a stock
    whole     said of a lot that stands for everything of its description, as a question's does
    frame     a class of verbs; its traits say what they do: "gains", "loses", "state"
    mark      a note on a phrase, a clause or a lot, such as its tense
    cite      to account for a word that fills no slot; a word left over refuses the problem

Where a text can be read in several ways, `Story.choose` takes one, and the reader runs again for
each of the others. A `MisreadingError` drops one parse or reading, for a clash of types. Any other
`RefusalError` refuses the whole problem.
"""

from core.engine.reading.driver import Reading, readings
from core.engine.reading.passage import Passage, passage_of

__all__ = ["Passage", "Reading", "passage_of", "readings"]
