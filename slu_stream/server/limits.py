"""Fixed bounds on a server's memory. `Settings` has the configurable ones, and `graph` those of a turn."""

# Fits a lexicon of 10,000 entries, each with a long id and a few names.
MAX_MESSAGE_BYTES = 2 * 2**20
MAX_FRAGMENTS = 4096  # Per websocket message or HTTP body.
MAX_SEGMENTS = 2_000  # Per turn.
LISTEN_BACKLOG = 1024

# At either limit, a dialogue's connections are not read, so TCP applies backpressure to their senders.
MAX_QUEUED_MESSAGES = 64
MAX_QUEUED_BYTES = 2 * 2**20

# A connection whose write buffer exceeds this gets no partial results.
LAGGING_BYTES = 64 * 2**10
# Fits several of the largest results, so that only a stalled reader is disconnected.
MAX_UNREAD_BYTES = 4 * 2**20

# A turn gets no explanation if its messages or its longest hypothesis exceed these: an explanation's
# size can be quadratic in that length.
MAX_EXPLAINED_BYTES = 16 * 2**10
MAX_EXPLAINED_CHARACTERS = 500

# Per dialogue: the finals stored for resuming, and the total length of their texts.
MAX_STORED_FINALS = 256
MAX_STORED_CHARACTERS = 200_000
