"""Simulated HMM data, and the same calls on it for hmmlearn and GHMM."""

import ctypes
import logging
import subprocess
from dataclasses import dataclass
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM

logging.getLogger("hmmlearn").setLevel(logging.ERROR)

# libghmm leaves ATLAS's LAPACK for its user to link.
_LIBRARY = "build/hmm_ghmm.so"
_LINK = ["-Wl,--no-as-needed", "-lghmm", "-llapack_atlas"]
subprocess.run(
    ["cc", "-O2", "-shared", "-fPIC", "-o", _LIBRARY, "bench/hmm_ghmm.c", *_LINK], check=True
)
_ghmm = ctypes.CDLL(_LIBRARY)
_ghmm.peer_score.restype = ctypes.c_double


@dataclass
class Model:
    start: Any
    transition: Any
    emission: Any

    def arrays(self) -> list[Any]:
        return [self.start, self.transition, self.emission]

    def flat(self) -> Any:
        return np.concatenate([array.ravel() for array in self.arrays()])

    def literal(self) -> str:
        texts = (str(array.tolist()).replace("[", "{").replace("]", "}") for array in self.arrays())
        return "hmm_model('{}', '{}', '{}')".format(*texts)


@dataclass
class Data:
    symbols: Any  # from 0, sequence after sequence
    lengths: Any

    def sequences(self) -> list[Any]:
        return np.split(self.symbols, np.cumsum(self.lengths)[:-1])


def random_model(random: Any, states: int, symbols: int) -> Model:
    moves = random.dirichlet(np.ones(states), states)
    return Model(
        random.dirichlet(np.ones(states)),
        0.8 * np.eye(states) + 0.2 * moves,
        random.dirichlet(np.ones(symbols), states),
    )


def hmmlearn_model(model: Model, iterations: int = 0, gain: float = -np.inf) -> Any:
    states, symbols = model.emission.shape
    peer = CategoricalHMM(
        states,
        n_features=symbols,
        n_iter=iterations,
        tol=gain,
        init_params="",
        implementation="scaling",
    )
    peer.startprob_, peer.transmat_, peer.emissionprob_ = (a.copy() for a in model.arrays())
    return peer


def hmmlearn_fit(model: Model, data: Data, iterations: int, gain: float = -np.inf) -> Model:
    peer = hmmlearn_model(model, iterations, gain).fit(data.symbols[:, None], data.lengths)
    return Model(peer.startprob_, peer.transmat_, peer.emissionprob_)


def hmmlearn_fit_each(model: Model, data: Data, iterations: int) -> None:
    for sequence in data.sequences():
        hmmlearn_model(model, iterations).fit(sequence[:, None])


def _ghmm_arguments(model: Model, data: Data) -> list[Any]:
    arrays = [model.flat(), data.symbols, data.lengths]
    return [*model.emission.shape, *(array.ctypes for array in arrays), len(data.lengths)]


def ghmm_fit(
    model: Model, data: Data, iterations: int, tolerance: float = 0, each: bool = False
) -> Any:
    """Returns the fitted transition matrix."""
    transition = np.empty_like(model.transition)
    settings = [iterations, ctypes.c_double(tolerance), transition.ctypes]
    fit = _ghmm.peer_fit_each if each else _ghmm.peer_fit
    if fit(*_ghmm_arguments(model, data), *settings):
        raise RuntimeError("GHMM failed")
    return transition


def ghmm_score(model: Model, data: Data, best_path: bool) -> float:
    return _ghmm.peer_score(*_ghmm_arguments(model, data), best_path)
