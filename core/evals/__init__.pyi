from .leaderboard.ranking import rank_runs as rank_runs
from .models.model import Model as Model
from .runner import evaluate as evaluate
