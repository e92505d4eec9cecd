"""The rules of a review: decisions, the queue, filters and carry-over between releases. No SQL and no Streamlit."""
