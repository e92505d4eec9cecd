import numpy as np
from scipy import sparse

from ontosub.embeddings.documents import Sentences
from ontosub.embeddings.negative_sampling import SkipGram
from ontosub.embeddings.neighbors import center_and_normalize

TOPIC_COUNT, TOKENS_PER_TOPIC = 10, 100
TOKEN_COUNT = TOPIC_COUNT * TOKENS_PER_TOPIC


def train_on_topics(features):
    """Train on sentences whose tokens all come from one topic, and return the cosine matrix."""
    random = np.random.default_rng(0)
    topics = random.integers(TOPIC_COUNT, size=(20_000, 1))
    sentences = topics * TOKENS_PER_TOPIC + random.integers(TOKENS_PER_TOPIC, size=(20_000, 8))
    token_counts = 1 + np.bincount(sentences.ravel(), minlength=features.shape[0])
    model = SkipGram(token_counts, features, 16, 5, random)
    model.train_batch(Sentences.from_lists(sentences.tolist()), 0.05, 0.001)
    unit_vectors = center_and_normalize(model.compute_vectors())
    return unit_vectors @ unit_vectors.T


def test_nearest_neighbour_of_each_token_shares_its_topic():
    cosines = train_on_topics(sparse.eye_array(TOKEN_COUNT, dtype=bool, format="csr"))
    np.fill_diagonal(cosines, -1)
    assert np.array_equal(cosines.argmax(axis=1) // TOKENS_PER_TOPIC, np.arange(TOKEN_COUNT) // TOKENS_PER_TOPIC)


def test_unseen_token_inherits_the_topic_of_a_shared_subword():
    features = np.eye(TOKEN_COUNT + 1, TOKEN_COUNT + 2, dtype=bool)
    seen_token, unseen_token = 345, TOKEN_COUNT
    features[[seen_token, unseen_token], -1] = True
    cosines = train_on_topics(sparse.csr_array(features))
    assert cosines[unseen_token, :TOKEN_COUNT].argmax() // TOKENS_PER_TOPIC == seen_token // TOKENS_PER_TOPIC
