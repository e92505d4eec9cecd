"""An incremental tableau reasoner for testing candidate edges.

General reasoners restart for each changed ontology, which is too slow for thousands of candidates. This one adds many
edges at once, visits only the concepts that they can affect, and traces each refutation to its edges. Its limits are
step counts, so load does not affect a result.
"""

from ontosub.reasoning.tableau.nominals import NominalStepLimitError, NominalTableau
from ontosub.reasoning.tableau.rules import Rules
from ontosub.reasoning.tableau.search import Budget, Hints, StepLimitError, Tableau

__all__ = ["Budget", "Hints", "NominalStepLimitError", "NominalTableau", "Rules", "StepLimitError", "Tableau"]
