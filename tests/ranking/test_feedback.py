from ontosub.ontology import Edge
from ontosub.ranking.feedback import FeedbackModel
from ontosub.suggestion import Suggestion
from tests.embeddings.synthetic import build_ontology

SAME_RULE_EDGES = [Edge(f"left {part}", f"right {part}") for part in ("arm", "leg", "eye", "ear")]
UNRELATED_EDGE = Edge("oak tree", "tree")
QUEUE = [*(Suggestion(edge, 0.9) for edge in SAME_RULE_EDGES), Suggestion(UNRELATED_EDGE, 0.6)]
ONTOLOGY = build_ontology({end for edge in (*SAME_RULE_EDGES, UNRELATED_EDGE) for end in (edge.subject, edge.parent)})


def test_rejection_lowers_only_similar_suggestions():
    feedback = FeedbackModel(ONTOLOGY, QUEUE)
    once, twice = (feedback.update_scores(dict.fromkeys(SAME_RULE_EDGES[:count], False)) for count in (1, 2))
    assert twice[3] < once[3] < 0.9
    assert twice[3] < twice[4] == 0.6


def test_acceptance_raises_similar_suggestions():
    assert FeedbackModel(ONTOLOGY, QUEUE).update_scores({SAME_RULE_EDGES[0]: True})[3] > 0.9


def test_verdicts_outside_the_queue_change_no_score():
    assert FeedbackModel(ONTOLOGY, QUEUE).update_scores({Edge("tree", "oak tree"): False}).tolist() == [0.9] * 4 + [0.6]
    assert FeedbackModel(ONTOLOGY, []).update_scores({}).tolist() == []
