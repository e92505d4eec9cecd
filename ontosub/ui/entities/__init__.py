"""The entity statistics and widgets that the Isolated entities, Map and Evaluation pages share."""
