"""The marks: what is known of a phrase, a clause or a lot that has no field of its own.

A grammar page writes a mark as a string (`marks="past"`), and an adverb leaves its name as one.
`Mark` lists those that the reader acts on. No mark is ever ignored: on a clause, one that nothing
understands becomes a slot that only a rule can read, and on an amount it is refused.
"""


class Mark:
    """The marks that the reader acts on, as the strings that a grammar page writes.

    This is no `Enum`, whose members take five times as long to reach in Python 3.11.
    """

    # The form of a verb.
    PAST = "past"
    PRESENT = "present"
    PLURAL = "plural"  # the bare present: "they eat"
    PERFECT = "perfect"  # "has eaten"
    ANTERIOR = "anterior"  # "had eaten"
    PROGRESSIVE = "progressive"
    FUTURE = "future"
    WOULD = "would"
    BE = "be"
    PASSIVE = "passive"
    PAID = "paid"  # "is paid $9"
    GERUND = "gerund"
    COMPOUND = "compound"  # a gerund with a bare noun: "selling pies"

    # Whether the event happens.
    NOT = "not"
    CAN = "can"
    ABLE = "able"
    MUST = "must"
    HAD_TO = "had to"
    PLAN = "plan"
    DECIDED = "decided"
    ATTEMPT = "attempt"  # "tried to buy", or "went to buy"
    ARRIVED = "arrived"  # "came to live here" tells of the coming
    MEANS = "means"  # the buying of "used $5 to buy 3 pens"

    # The clause's place in its sentence.
    QUESTION = "question"
    WHAT = "what"  # "what is the sum?"
    IF = "if"
    AFTER = "after"
    BEFORE = "before"
    WHEN = "when"
    WHILE = "while"
    SCHEDULED = "scheduled"  # its verb is read only beside a time of day: "is over"
    UNTIL = "until"
    BECAUSE = "because"
    TRAILING = "trailing"  # a condition that follows the main clause
    FIRST = "first"  # the first of several verbs with one subject
    JOINED = "joined"  # a later one
    LISTED = "listed"  # a later member of a list
    RUN_ON = "run on"  # nothing joins it to the clause before
    RELATIVE = "relative"  # "a hat that cost $7"
    REDUCED = "reduced"  # a relative clause without "that": "the figs eaten"
    GAP = "gap"  # one whose object is the noun before it: "the figs that she ate"
    DESCRIPTIVE = "descriptive"  # one that says how things are kept: "stored in boxes"
    STRANDED = "stranded"  # it ends in a preposition
    CAUSING = "causing"  # the seeing of "saw 3 bugs eat"
    CAUSED = "caused"  # the eating
    PARTICULAR = "particular"  # its rule is for just these words, and wins over general ones
    LOOSE = "loose"  # its rule is a last resort, and yields to any other
    TALK = "talk"  # it is small talk, and is only skimmed
    OWN = "own"  # a rate of the lot just told, and of no other
    BYGONE = "bygone"  # the side after "than" may be of an earlier time

    # Adverbs.
    NOW = "now"
    LATER = "later"
    EARLIER = "earlier"
    START = "start"  # "at first"
    ALREADY = "already"
    STILL = "still"
    LEFT = "left"
    OVER = "over"  # "left over"
    AGAIN = "again"
    ALSO = "also"
    TOTAL = "total"
    EACH = "each"  # "they have 3 each"
    EQUAL = "equal"
    AVERAGE = "average"
    USUAL = "usual"
    CAPACITY = "capacity"  # "when full"
    UPPER_BOUND = "upper bound"  # "the greatest number that she can buy"
    LOWER_BOUND = "lower bound"
    MEAN = "mean"  # "the average number that each gets"
    RESPECTIVELY = "respectively"
    SAME_RATE = "same rate"
    THERE = "there"
    ELSEWHERE = "elsewhere"  # "home", "downtown"
    MANNER = "manner"  # "quickly"
    ASIDE = "aside"  # it changes nothing that is counted: "luckily"

    # Amounts.
    MORE = "more"
    FEWER = "fewer"
    AS = "as"  # "as many"; on a clause, the conjunction
    THAT = "that"  # "twice that many"
    BY_PERCENT = "by percent"  # "20% more"
    TIMES_MORE = "times more"
    ANOTHER = "another"
    REST = "rest"
    ALL = "all"
    BOTH = "both"
    EXCEPT = "except"  # "all but 3"
    AT_MOST = "at most"
    MOST = "most"  # "as many as possible"
    ROUGHLY = "roughly"  # "about how many"
    EITHER = "either"  # "the difference": more or fewer
    MASS = "mass"  # "the amount", which asks how much
    COUNT = "count"  # "how many people", which asks for a whole number
    DOZEN = "dozen"  # "how many dozen"
    FRACTION = "fraction"  # "what fraction of"
    PERCENT = "percent"  # "what percent of"
    OF_ONE = "of one"  # "half of a pound"
    OFF = "off"  # "20% off"
    WORTH = "worth"
    BY = "by"  # "6 feet by 4 feet"
    RATIO = "ratio"  # "2:3"
    POSITIVE = "positive"  # an unknown that is not negative
    RUN = "run"  # unknowns that rise in the order of their places: "consecutive integers"
    BELOW = "below"  # "3 degrees below zero"
    ABOVE = "above"
    BLANK = "blank"  # it is left for the pupil to fill in: "____ apples"
    JOINT = "joint"  # one number for a list: "69 cars and trucks"

    # The rows of a list that are looked up.
    EXACT = "exact"  # they have just these words
    OPPOSITE = "opposite"  # they have the opposite words
    SEPARATE = "separate"  # one of them, or all if none takes in another

    # Other phrases.
    NUMERAL = "numeral"  # it is a number, and its noun is its unit: "12 boys"
    VERB = "verb"  # its noun is a verb
    ONES = "ones"  # its noun is left out: "the red ones"
    COMMA = "comma"  # "big, red figs"
    ADJECTIVE = "adjective"  # "are red"
    GRADED = "graded"  # "are very red"
    LABEL = "label"  # its number is a name: "room 12"
    ALIAS = "alias"  # "her brother Todd"
    ACTIVITY = "activity"  # a clause put as a phrase, with its verb as the noun
    DOING = "doing"  # such a phrase from a gerund
    PURPOSE = "purpose"  # such a phrase from an infinitive
    GOAL = "goal"  # a table's place is where someone is going: "to Leeds"
    HEAD = "head"  # in a relative clause, it stands for the noun that is described
    SUBJECT = "subject"  # the `per` of a rate is the clause's subject: "each box holds 6"
    SHIFTED = "shifted"  # it became the object: the kids of "played tag with 3 kids"

    # What the reader concludes of a lot. A page writes some of these only on a table's cells.
    SOME = "some"  # it has an amount, which the text does not give
    IMPLIED = "implied"  # a relation gives its amount
    DEFINITE = "definite"  # its things were told of before: "the pens"
    THOSE = "those"  # it is of the things that were told of last: "3 of those pens"
    INDIVIDUAL = "individual"  # it is of someone who is named
    COMPARATIVE = "comparative"  # its phrase has the very word "more"
    DISTRIBUTED = "distributed"  # its amount may be that of each of several
    SPREAD = "spread"  # it is the event of a rate, for all the things at once
    RATE = "rate"  # it is the scope of a rate
    LASTING = "lasting"  # it goes on "for 5 days"
    OMITTED = "omitted"  # its noun was restored
    NARROWED = "narrowed"  # its bare noun was taken for the story's only sort
    SETTING = "setting"  # its place opens the sentence
    DATED = "dated"  # its time opens its clause
    EDGE = "edge"  # it is counted at the start or the end of its landmark
    PART = "part"  # it is those of another lot that have a quality
    CONTENTS = "contents"  # it is what another lot of containers holds
    REFERENCE = "reference"  # it only stands for other lots
    SUMMARY = "summary"  # it sums up the events that follow: "was selling pies"
    PRESUPPOSED = "presupposed"  # a question takes this count at the start for granted
    RESIZES = "resizes"  # it is of a size, and not of a stock


MARKS = frozenset(mark for name, mark in vars(Mark).items() if name.isupper())
AHEAD = (Mark.FUTURE, Mark.WOULD)  # the verb is about what is to come
LATEST = (Mark.NOW, Mark.LEFT, Mark.STILL)  # a count with one of these comes after some change
BESIDES = (Mark.LATER, Mark.ALSO, Mark.MORE, Mark.ANOTHER)  # with one of these, a lot is a new one
