"""Who is the therapist and who the client. `Casting` alone decides, for a room, a call and a transcript alike."""
