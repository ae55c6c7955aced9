"""Linear and mixed-integer programs: the one place that talks to HiGHS.

HiGHS works in floats, with tolerances of about 1e-7. A caller that promises an exact answer must make it exact,
from the basis of a linear program or by checking a mixed-integer solution in whole numbers.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
