//! Which raters to trust, and the consensus of their ratings.
