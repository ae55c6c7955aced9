from ._levels import GOODS as GOODS, LEVELS as LEVELS, Card as Card
from ._options import START as START
from ._review import BestResponse as BestResponse, Envy as Envy, Review as Review, Session as Session, review as review
from ._state import OPPONENTS as OPPONENTS, PLAYERS as PLAYERS, Game as Game, Opponent as Opponent, start as start
