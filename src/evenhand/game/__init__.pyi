from ._levels import GOODS as GOODS, LEVELS as LEVELS, Card as Card
from ._options import OPPONENTS as OPPONENTS, START as START, Opponent as Opponent
from ._review import BestResponse as BestResponse, Envy as Envy, Review as Review, Session as Session, review as review
from ._state import Game as Game, start as start
