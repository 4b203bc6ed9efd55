# The public names. __init__.py reads this list, and imports each name when it is first used.

from .audit.checking import Check as Check
from .audit.checking import check as check
from .chainmath.generator import generate_chainmath as generate_chainmath
from .chainmath.scoring import score_chain as score_chain
from .chainmath.solving import solve_chain as solve_chain
from .common.errors import InputError as InputError
from .common.errors import Refusal as Refusal
from .derivatives import Derivative as Derivative
from .derivatives import DerivativeGrade as DerivativeGrade
from .derivatives import differentiate as differentiate
from .derivatives import grade_derivative as grade_derivative
from .engine.pipeline import Refused as Refused
from .engine.pipeline import Solved as Solved
from .engine.pipeline import solve as solve
from .engine.recheck import verify as verify
from .engine.wording import Explanation as Explanation
from .grading import Grade as Grade
from .grading import Verdict as Verdict
from .grading import grade as grade
from .grading.rewards import compute_score as compute_score
from .grading.rewards import trl_reward as trl_reward
from .stories.variants import Variant as Variant
from .stories.variants import Variants as Variants
from .stories.variants import vary as vary
