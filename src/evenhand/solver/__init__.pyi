from ._highs import solve as solve
from ._program import Basis as Basis, Place as Place, Program as Program, Solution as Solution, Status as Status
