from ._bisection import BisectionResult as BisectionResult, simulate_bisection as simulate_bisection
from ._examples import Example as Example, strategic_example as strategic_example
from ._feedback import Course as Course, FeedbackResult as FeedbackResult, simulate_feedback as simulate_feedback
from ._lottery import LotteryResult as LotteryResult, simulate_lottery as simulate_lottery
from ._options import BISECTION as BISECTION, FEEDBACK as FEEDBACK, LOTTERY as LOTTERY, STRATEGIC as STRATEGIC
from ._population import Population as Population
from ._reading import read_population as read_population
from ._response import Outcome as Outcome, Response as Response, Separation as Separation
from ._strategic import simulate_strategic as simulate_strategic
from ._strategic_result import Scenario as Scenario, StrategicResult as StrategicResult
