from ._analysis.best_response import BestResponse as BestResponse
from ._analysis.frontier import FrontierPoint as FrontierPoint
from ._analysis.missed import Missed as Missed
from ._analysis.price_of_fairness import Price as Price
from ._analysis.top_ups import TopUps as TopUps
from ._analysis.viewpoints import Viewpoint as Viewpoint
from ._catalogue import RULES as RULES, Rule as Rule
from ._checks import Check as Check, Envy as Envy, Improvement as Improvement, Shortfall as Shortfall
from ._chores.rota import Rota as Rota
from ._chores.sharing import chores as chores
from ._clock import Progress as Progress
from ._dividing import divide as divide, maximin_shares as maximin_shares
from ._division import Division as Division, Tie as Tie
from ._forms import Forms as Forms, forms as forms
from ._instance import Instance as Instance, members as members
from ._money.remittances import Remittance as Remittance
from ._options import (
    CHORES as CHORES,
    DIVIDE as DIVIDE,
    FORMS as FORMS,
    PAGES as PAGES,
    RENT as RENT,
)
from ._places.assigning import assign as assign
from ._places.assignment import (
    Assignment as Assignment,
    MissedPlace as MissedPlace,
)
from ._places.catalogue import PlaceRule as PlaceRule
from ._places.extra_seats import ExtraSeat as ExtraSeat
from ._places.options import ASSIGN as ASSIGN
from ._positions import Positions as Positions
from ._reading import read_instance as read_instance
from ._reading.durations import is_duration as is_duration, names_times as names_times
from ._reading.layout import names_an_axis as names_an_axis
from ._reading.side_tables import is_headed_for as is_headed_for
from ._rent.renting import rent as rent
from ._rent.tenancy import Tenancy as Tenancy
