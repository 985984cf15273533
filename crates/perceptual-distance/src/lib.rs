//! How far apart two phones sound, from a built-in table or from your recordings.
