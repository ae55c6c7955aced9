from ._app import Limits as Limits, create_app as create_app
from ._server import listen as listen, serve as serve
