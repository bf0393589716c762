"""Past games: the history, a game's record and its replay."""

from fastapi import APIRouter

router = APIRouter()
