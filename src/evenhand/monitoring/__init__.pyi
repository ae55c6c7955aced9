from ._options import MONITOR as MONITOR
from ._periods import Every as Every
from ._result import Alarm as Alarm, Monitoring as Monitoring, Period as Period
from ._run import monitor as monitor
from ._scan import among as among
from ._settings import MonitorSettings as MonitorSettings
from ._subjects import EVERYONE as EVERYONE, Level as Level, Measure as Measure, Who as Who
from ._timelines import Timeline as Timeline
