"""Gymnasium environments over retick simulations, which run in a Node process."""

from ._child import ChildDiedError, RetickError
from ._envs import Env, VectorEnv

__all__ = ["ChildDiedError", "Env", "RetickError", "VectorEnv"]
