from ._api import cut_cake as cut_cake
from ._axis import Axis as Axis
from ._catalogue import PROTOCOLS as PROTOCOLS, ProtocolName as ProtocolName
from ._checks import Checks as Checks, Shortfall as Shortfall, Stretch as Stretch
from ._cutter import CutterAnalysis as CutterAnalysis
from ._options import CUT_CAKE as CUT_CAKE
from ._oracle import Query as Query
from ._pieces import WHOLE as WHOLE, Division as Division, Piece as Piece
from ._result import CakeResult as CakeResult
from ._steps import Step as Step
from ._valuations import (
    Bisected as Bisected,
    Halving as Halving,
    PiecewiseConstant as PiecewiseConstant,
    Valuation as Valuation,
)
from ._welfare import Prices as Prices, specialists as specialists
