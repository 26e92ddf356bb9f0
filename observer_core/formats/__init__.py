"""Files in and out. docs/formats.md is the manual. Nothing here loads a model, or knows of the library.

In, as `Analyser.session` does it in one process:

    finding.find_imports(paths)       dropped files and folders → an `Import` for each session
    reading.read_transcript(path)     → a `Transcript`, which the window previews, in two steps:
        blocks/, tables               bytes → blocks, by the file's kind
        turns/                        blocks → turns, and an account of what was set aside
        restoring                     or, for our own exports, straight back to what was written
    preparing.prepare(transcript)     → a `Dialogue`: utterances with roles, and people's `codings`
    with_sound.aligned                if it has a recording and `needs_aligning`; otherwise `on_recording`
    with_sound.from_tracks            a `Dialogue` from one recording for each person; `mixed` gives their sound
    Dialogue.finished(coded)          the coder's analysis → the session's

Out: `export.export` and `export.export_research`, which take `details.Details`.
"""
