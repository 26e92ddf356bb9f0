"""A mix in about the proportions that a supervisor would meet. The benchmarks give how it was read at first sight."""

import json

from formats.brought.kit import (
    brought,
    chunks,
    fill,
    hms,
    lines,
    ms,
    on_change,
    paragraphs,
    pdf,
    printed,
    rtf,
    script,
    sentences,
    span,
    table,
    word,
    words,
    workbook,
    wrap,
)

# fmt: off
SKILL = ["Open-ended question", "Complex reflection", "Affirmation", "Summarising", "Seeking collaboration"]
WHY = ["I tried to follow and not to lead.", "A summary might have worked better.", "I was pleased with this one."]
TOP = "Graduate Certificate in Addiction Studies\nADS 602 Assignment 3\nNina Petrov\n12 November 2025\nLecturer: Dr Alan Moss\n\nTranscript of Recorded Session\n"
END = "\nPersonal Reflection\nListening back, I can hear that I was nervous at the start. I settled once I began to reflect.\n\nGoals for next time\nI will offer two reflections for each question."


def exchanges(said):
    return zip(said[::2], said[1::2], strict=True)


lines("zoom-cloud.vtt", lambda s, n: f"{n}\r\n{span(s)}\r\n{s.of('Nina Petrov', 'Hugh McAllister')}: {s.text}\r\n\r", "WEBVTT\r\n\r\n", cut=lambda d: chunks(d, 115))
lines("zoom-credentials.vtt", lambda s, n: f"{n}\n{span(s)}\n{s.of('Nina Petrov, CADC-II (she, her)', 'Hugh M')}: {s.text}\n", "WEBVTT\n\n", cut=sentences)
lines("zoom-devices.vtt", lambda s, n: f"{n}\n{span(s)}\n{s.of('npetrov', 'Pixel 7a')}: {s.text}\n", "WEBVTT\n\n", cut=sentences)
lines("zoom-shared-account.vtt", lambda s, n: f"{n}\n{span(s)}\n{s.of('Center for Family Health', 'Participant #31')}: {s.text}\n", "WEBVTT\n\n", cut=sentences)
lines("zoom-renamed.vtt", lambda s, n: f"{n}\n{span(s)}\n{s.of('Nina - counselor', 'Hugh - client')}: {s.text}\n", "WEBVTT\n\n", cut=sentences)
lines("zoom-as-text.txt", lambda s, n: f"{n}\n{span(s)}\n{s.of('Petrov, Nina V.', 'Hugh')}: {s.text}\n", cut=lambda d: chunks(d, 135))
lines("zoom-saved-captions.txt", lambda s, n: f"[{s.of('Nina Petrov (she/her)', 'HUGH')}] 19:{hms(s.start + 420)[3:]}\n{s.text}\n", cut=sentences)
lines("zoom-in-an-essay.docx", lambda s, n: f"{n}\n{span(s)}\n{s.of('Nina Petrov', 'Client')}: {s.text}\n", TOP, END, cut=sentences, saved=paragraphs)
lines("zoom-times-deleted.docx", lambda s, n: f"{s.of('Nina Petrov', 'Hugh McAllister')}: {s.text}", TOP, END, cut=sentences, saved=paragraphs)
brought("zoom-printed.pdf")(lambda d: pdf(printed(TOP + "\n" + "".join(f"{n}\n{span(s)}\n{s.of('Nina', 'Hugh')}: {s.text}\n\n" for n, s in enumerate(d, 1)), 80), 36, bottom=lambda p: [[(25, "ADS 602"), (180, str(p))]]))
lines("teams.vtt", lambda s, n: f"c93e6b02-84f7-4d1a-b05c-7a2e1f8d4c36/{n + 14}-0\r\n{span(s)}\r\n<v {s.of('Nina Petrov (Harbour LHD)', 'Hugh (Unverified)')}>{fill(s.text, 40)}</v>\r\n\r", "WEBVTT\r\n\r\n", cut=lambda d: chunks(d, 79))
lines("teams-older.vtt", lambda s, n: f"0:{int(s.start) // 60}:{s.start % 60:.3f} --> 0:{int(s.end) // 60}:{s.end % 60:.3f}\n<v {s.of('Petrov, Nina', 'McAllister, Hugh')}>{s.text}</v>\n", "WEBVTT\n\n", cut=sentences)
lines("teams.docx", lambda s, n: f"\v{s.of('Nina Petrov (Harbour LHD)', 'Hugh')}   {ms(s.start)}\v" + s.text.replace(". ", ".\v"), "Telehealth - follow up-20251112_190701-Meeting Recording\n12 November 2025, 07:07pm\n2m 14s\n\vNina Petrov (Harbour LHD) started transcription\n", "\vNina Petrov (Harbour LHD) stopped transcription", saved=paragraphs)
lines("teams-room.docx", lambda s, n: f"\v{s.of('Petrov, Nina (Postgraduate Student)', 'Consult Room 4')}   {ms(s.start)}\v{s.text}", "Transcript\nNovember 12, 2025, 7:07PM\n", cut=lambda d: chunks(d, 170), saved=paragraphs)
lines("teams-in-an-essay.docx", lambda s, n: f"{s.of('Nina', 'Hugh')}   {ms(s.start)}\v{s.text}" + s.of(f" [{SKILL[n % 5]}]", "") + "\n", TOP, END, saved=paragraphs)
brought("teams-printed.pdf")(lambda d: pdf(printed("Follow up-20251112_190701-Meeting Recording\n12 November 2025, 07:07pm\n2m 14s\n\nNina Petrov started transcription\n\n" + "".join(f"{s.of('Nina Petrov', 'Hugh McAllister')} {ms(s.start)}\n{s.text}\n\n" for s in d) + "Nina Petrov stopped transcription", 82), 32))
lines("meet.docx", lambda s, n: f"{s.of('Nina Petrov', 'hugh m')}: {s.text}" + "\n00:05:00" * (n == 11), "qrs-tuvw-xyz (2025-11-12 19:07 GMT+11) - Transcript\nAttendees\nhugh m, Nina Petrov\nTranscript\n", "Meeting ended after 00:08:14 👋\nThis editable transcript was computer generated and might contain errors. People can also change the text after it was created.", saved=paragraphs)
lines("meet.md", lambda s, n: f"### {hms(s.start)} {{#{hms(s.start)}}}\n\n" * (n % 7 == 1) + f"**{s.of('Nina Petrov', 'Hugh McAllister')}:** {s.text}  ", "Nov 12, 2025\n\n## Nina / Hugh \\- Transcript\n\n", "\n### Transcription ended after 00:02:14\n")
lines("youtube-automatic.srt", lambda s, n: f"{n}\n{span(s, ',')}\n{s.text}\n", cut=lambda d: chunks(d, 41), nameless=True)
on_change("youtube-typed.sbv", lambda s, n, first: f"{hms(s.start, '.')[1:]},{hms(s.end, '.')[1:]}\n{fill(s.of('NINA: ', 'HUGH: ') * first + s.text, 36)}\n", lambda d: chunks(d, 64))
on_change("youtube-panel.txt", lambda s, n, first: f"{ms(s.start)}\n{s.of('>> Counsellor: ', '>> Client: ') * first}{s.text}", lambda d: chunks(d, 66), "Transcript\nSearch in video\n")
lines("otter.txt", lambda s, n: f"{s.of('Nina Petrov', 'Speaker 2')}  {ms(s.start)}  \n{s.text}\n", bottom="\nTranscribed by https://otter.ai\n", cut=lambda d: chunks(d, 210))
lines("otter.docx", lambda s, n: f"{s.of('Nina', 'Unknown Speaker')}  {ms(s.start, 2)}\n{s.text}\n", "ADS602 session\nWed, Nov 12, 2025 7:07PM • 2:14\nSUMMARY KEYWORDS\nambivalence, habits, health worries, plan for the week\nSPEAKERS\nNina\n\n", saved=paragraphs)
lines("otter-in-an-essay.docx", lambda s, n: f"{s.of('Counsellor', 'Hugh')}  {ms(s.start, 2)}\n{s.text}" + s.of(f" ({SKILL[n % 5].lower()})", "") + "\n", TOP, END, saved=paragraphs)
brought("otter.pdf")(lambda d: pdf(printed("ADS602 session\nWed, Nov 12, 2025 7:07PM 2:14\n\nSPEAKERS\nNina, Hugh\n\n" + "".join(f"{s.of('Nina', 'Hugh')} {ms(s.start, 2)}\n{s.text}\n\n" for s in d), 94), 30, bottom=lambda p: [[(100, f"- {p} -"), (145, "Transcribed by https://otter.ai")]]))
lines("rev.docx", lambda s, n: f"{s.of('Nina Petrov', 'Speaker 2')} ({ms(s.start, 2)}):\n{s.text.replace('. I', '. [crosstalk 00:01:02] I', n == 8)}\n", saved=paragraphs)
lines("rev.txt", lambda s, n: f"{s.of('Counselor', 'Hugh')}:{' ' * 10}{s.text.replace(', but', ' ... but', 1)}\n")
lines("descript.docx", lambda s, n: f"{s.of('Nina', 'Hugh')}: " + s.text.replace(" to ", f" [{hms(s.start)}] to ", n % 6 == 0), "ADS602 session\n[00:00:00]\n", saved=paragraphs)
brought("trint.csv")(lambda d: table([["In", "Out", "Duration", "Text", "Speaker", "Status"], *([hms(s.start) + ":04", hms(s.end) + ":19", hms(s.end - s.start) + ":15", s.text, f"Speaker {s.side + 1}", "verified"] for s in d)]))
lines("nvivo.docx", lambda s, n: f"{hms(s.start)}\n{s.of('SPEAKER1', 'SPEAKER2')}\n{s.text}", "hugh_s2.mp3\n", saved=paragraphs)
lines("maxqda.rtf", lambda s, n: f"[{hms(s.start, '.', 1)[1:]}] {{\\b {s.of('Nina', 'Hugh')}:}} {s.text}", "Hugh, session 2\n", saved=rtf)
lines("f4.txt", lambda s, n: f"{s.of('I', 'P')}: {s.text.replace('. I', '. (sighs) (..) I', 1)} #{hms(s.end, '-', 1)}#\n")
brought("otranscribe.otr")(lambda d: json.dumps({"text": "".join(f"<p>{s.of('Nina', 'Hugh')}: {s.text}" + f' <span class="timestamp" data-timestamp="{s.end}">{ms(s.end, 2)}</span>' * (n % 4 == 0) + "</p><p><br></p>" for n, s in enumerate(d)), "media": "hugh.m4a", "media-source": "", "media-time": 88.1}))
lines("word-transcribe.docx", lambda s, n: f"{hms(s.start)} Speaker {s.side + 1}\n{s.text}", "Audio file\nHarbour St 4.m4a\nTranscript\n", cut=lambda d: chunks(d, 145), saved=paragraphs)
lines("word-transcribe-in-an-essay.docx", lambda s, n: f"{hms(s.start)} {s.of('AOD worker', 'Client')}\n{s.text}", TOP, END, cut=sentences, saved=paragraphs)
lines("word-transcribe-no-times.docx", lambda s, n: f"{s.of('Nina', 'Hugh')}\n{s.text}", "Audio file\nsession two.mp3\nTranscript\n", cut=sentences, saved=paragraphs)
lines("noscribe.html", lambda s, n: f'<p><a name="ts_{int(s.start * 1000)}_{int(s.end * 1000)}_S0{s.side}">S0{s.side}: ' + f'<span style="color:#78909c">[{hms(s.start)}]</span> ' * (n % 5 == 1) + f"{s.text.replace(', and', ' (.) and', 1)}</a></p>", '<html><body><div class="WordSection1"><p>hugh_s2</p><p>Transcribed with noScribe vers. 0.6<br>Audio file: /Users/nina/hugh_s2.m4a<br>(Language: English | Speaker detection: 2)</p>', "</div></body></html>")
lines("whisper-cpp.txt", lambda s, n: f"[{span(s)}]   {s.text}", "\n", cut=lambda d: chunks(d, 84), nameless=True)
lines("whisperx.srt", lambda s, n: f"{n}\n{span(s, ',')}\n[SPEAKER_0{s.side}]: {s.text}\n", cut=lambda d: chunks(d, 70))
lines("whisper-notebook.txt", lambda s, n: f"\nSPEAKER {s.side + 1} {hms(s.start)[1:]}\n {s.text}")
brought("whisperx.json")(lambda d: json.dumps({"segments": [{"start": round(s.start, 3), "end": round(s.end, 3), "text": " " + s.text, "words": [{"word": w.text, "start": w.start, "end": w.end, "score": 0.7, "speaker": f"SPEAKER_0{1 - s.side}"} for w in words([s])], "speaker": f"SPEAKER_0{1 - s.side}"} for s in sentences(d)]}))
brought("assemblyai.json")(lambda d: json.dumps({"status": "completed", "speaker_labels": True, "text": " ".join(s.text for s in d), "utterances": [{"speaker": s.of("Counsellor", "Client"), "text": s.text, "start": int(s.start * 1000), "end": int(s.end * 1000)} for s in d], "sentiment_analysis_results": [{"text": s.text, "start": int(s.start * 1000), "end": int(s.end * 1000), "sentiment": "NEUTRAL", "speaker": s.of("A", "B")} for s in sentences(d)]}))
lines("deepgram.txt", lambda s, n: f"Speaker {s.side}: {s.text}\n", "\n", cut=lambda d: chunks(d, 230))
brought("amazon.json")(lambda d: json.dumps({"jobName": "hugh", "accountId": "000000000000", "results": {"transcripts": [{"transcript": " ".join(s.text for s in d)}], "items": [item for w in words(d) for item in ({"type": "pronunciation", "alternatives": [{"content": w.text.rstrip(".,?")}], "start_time": f"{w.start:.3f}", "end_time": f"{w.end:.3f}", "speaker_label": f"spk_{w.side}"}, *[{"type": "punctuation", "alternatives": [{"content": w.text[-1]}], "speaker_label": f"spk_{w.side}"}] * (w.text[-1] in ".,?"))]}}))
lines("essay.docx", lambda s, n: f"{s.of('Counsellor', 'Hugh')}: {s.text}", TOP, END, saved=paragraphs)
lines("skills-after-a-tab.docx", lambda s, n: f"{s.of('Nina', 'Client')}: {s.text}" + s.of(f"\t{SKILL[n % 5]}", ""), TOP, saved=paragraphs)
lines("numbered-turns.docx", lambda s, n: f"{s.of('Counsellor', 'Client')} ({(n + 1) // 2}): {s.text}\n", saved=paragraphs)
lines("case-details.docx", lambda s, n: f"{s.of('Clinician', 'Pt')}: {s.text}", "Patient: H.M., 44\nVisit type: follow-up\nMedications: none\n\nConversation\n", saved=paragraphs)
lines("remarks-in-brackets.docx", lambda s, n: f"{s.of('Me', 'Hugh')}: {s.text}" + f" [{WHY[n % 3]}]" * (n % 4 == 1), "My practice session\n", saved=paragraphs)
lines("times-after-names.docx", lambda s, n: f"{s.of('NP', 'HM')} {ms(s.start)}: {s.text}", "Recording 2 (first three minutes)\n", saved=paragraphs)
lines("quoted.docx", lambda s, n: f'{s.of("Support worker", "Resident")}: "{s.text}"\n', saved=paragraphs)
lines("gestures.docx", lambda s, n: f"{s.of('Therapist', 'Client')}: " + {3: "(nodding) ", 4: "(looks away, then laughs) ", 10: "[tearful] "}.get(n, "") + s.text, saved=paragraphs)
lines("sections.docx", lambda s, n: {1: "1. Engaging\n", 7: "2. Evoking\n", 13: "3. Planning\n"}.get(n, "") + f"{s.of('Nurse', 'Client')}: {s.text}", saved=paragraphs)
lines("typing-agency.docx", lambda s, n: f"{s.of('Interviewer', 'Male')}:\t{s.text}\n", "Client: University of Harbour\nFile: hugh_s2\nNumber of speakers: 2\n\nSTART OF AUDIO\n\n", "END OF AUDIO\nwww.typing.example.org", saved=paragraphs)
lines("notepad.txt", lambda s, n: f"{s.of('N', 'H')}: {s.text}\r", "hugh 12/11\r\n\r\n")
lines("wrapped.txt", lambda s, n: fill(f"{s.of('Interviewer', 'Client')}:  {s.text}", 64, subsequent_indent="\t") + "\n")
lines("wordpad.rtf", lambda s, n: f"\\ul {s.of('Coach', 'Member')}\\ulnone : {s.text}\n", "Call 2\n\n", saved=rtf)
lines("notes.md", lambda s, n: f"**{s.of('Nina', 'Hugh')}** ({ms(s.start)}): {s.text}\n", "# Session with Hugh\n\n", "\n## To do\n\n- Bring to supervision\n")
brought("grid-in-an-essay.docx")(lambda d: word(*TOP.splitlines(), [["Turn", "Speaker", "What was said", "Skill", "Why I used it"], *([n, s.of("Counsellor", "Client"), s.text, s.of(SKILL[n % 5], ""), s.of(WHY[n % 3], "")] for n, s in enumerate(d, 1))], *END.splitlines()))
brought("process-recording.docx")(lambda d: word([["Verbatim dialogue", "Student's thoughts", "Supervisor"], *([f"{s.of('Student', 'Mr M')}: {s.text}", s.of(WHY[n % 3], ""), "Nice." * (n == 4)] for n, s in enumerate(d))]))
brought("column-for-each.docx")(lambda d: word([["Clinician says", "Patient says", "Notes"], *([t.text, c.text, WHY[n % 3]] for n, (t, c) in enumerate(exchanges(d)))]))
brought("bare-grid.docx")(lambda d: word("Hugh, second session", [[ms(s.start), s.of("N", "H"), s.text] for s in d]))
brought("coding-grid.docx")(lambda d: word([["", "Utterance", "MITI"], *([s.of("T", "C"), s.text, s.of(["Q", "CR", "SR", "Seek"][n % 4], "")] for n, s in enumerate(d))]))
lines("course-page.html", lambda s, n: f"<p><em><strong>{s.of('Pharmacist', 'Hugh')}:</strong></em> {s.text}</p>", "<html><body><nav>Dashboard</nav><h1>Activity 3</h1><p>Read the dialogue below.</p>", "<h3>Questions to consider</h3><ol><li>Which reflections did you notice?</li></ol></body></html>")
lines("article.html", lambda s, n: f"<tr><td>{s.of('GP', 'Patient')}</td><td>{s.text}</td><td><i>{s.of(WHY[n % 3], '')}</i></td></tr>", "<html><body><h2>Case study</h2><table><tr><th>Speaker</th><th>Dialogue</th><th>Comment</th></tr>", "</table></body></html>")
brought("essay.pdf")(lambda d: pdf(printed(TOP + script(d, "Counsellor", "Hugh") + END), 22, lambda p: [[(25, "Petrov ADS 602"), (182, str(p))]]))
brought("line-numbers.pdf")(lambda d: pdf([[(14, str(n)), (25, r)] for n, r in enumerate(printed(script(d, "NP", "Hugh", "\n\n"), 77), 1)], 23, lambda p: ["Appendix 1: Session transcript"], lambda p: [[(170, f"Page {p}")]]))
brought("book.pdf")(lambda d: pdf(printed(script(d, "INTERVIEWER", "HUGH"), 61), 16, lambda p: [[(25, str(153 + p)), (75, "PREPARING FOR CHANGE")] if p % 2 else [(75, "Strengthening Confidence"), (160, str(153 + p))]]))
brought("handout.pdf")(lambda d: pdf(printed("Handout 7\nA Sample Conversation\n\n" + script(d, "Case manager", "Client", "\n\n"), 87), 27, bottom=lambda p: ["Harbour Technology Transfer Center", f"Updated November 2025, page {p}"]))
brought("coded-handout.pdf")(lambda d: pdf([[(20, s.of("Helper", "Client") * (k == 0)), (40, r), (155, s.of(SKILL[n % 5], "Change talk" * (n % 3 == 0)) * (k == 0))] for n, s in enumerate(d) for k, r in enumerate(wrap(s.text, 61))], 20, lambda p: ["Facilitator copy"], lambda p: [[(100, str(p))]]))
brought("video.pdf")(lambda d: pdf(printed("Video Transcript\n\n[Opening music]\n\n" + script(d, "Nina Petrov", "Hugh", "\n\n") + "\n[End of video]", 89), 33, bottom=lambda p: [[(25, "Harbour Online"), (170, f"{p} of 2")]]))
brought("two-coders.xlsx")(lambda d: workbook(Sheet1=[["Utt no", "Speaker", "Utterance", "NP", "AM", "Agree?"], *([n, s.of("T", "C"), s.text, s.of("CR", None), s.of("SR", None), s.of("no", None)] for n, s in enumerate(sentences(d), 1))]))
brought("with-a-title.xlsx")(lambda d: workbook(Transcript=[["ADS 602 transcript template"], ["Fill in one row for each turn"], [], ["Time", "Speaker", "What was said"], *([ms(s.start), s.of("Counsellor", "Client"), s.text] for s in d)]))
brought("column-for-each.xlsx")(lambda d: workbook(Sheet1=[["#", "Interviewer", "Client"], *([n, t.text, c.text] for n, (t, c) in enumerate(exchanges(d), 1))]))
brought("study.csv")(lambda d: table([["subject", "wave", "utt_index", "talker", "utt_text", "dur_s"], *(["H031", 2, n, s.of("clinician", "patient"), s.text, round(s.end - s.start, 1)] for n, s in enumerate(sentences(d)))]))
brought("from-r.csv")(lambda d: table([["", "speaker", "text", "code"], *([str(n), s.of("therapist", "client"), s.text, s.of("QUO" if s.text[-1] == "?" else "REC", "NA")] for n, s in enumerate(d, 1))], quoting=1))
brought("messages.csv")(lambda d: table([["thread", "created", "direction", "content"], *([31, f"11/12/2025 19:{7 + int(s.start) // 60:02}", s.of("outbound", "inbound"), s.text] for s in d)]))
brought("aligned.tsv")(lambda d: table((["hugh_s2", s.side + 1, s.of("therapist", "client"), f"{s.start:.2f}", f"{s.end:.2f}", s.text] for s in d), delimiter="\t"))
brought("corpus.json")(lambda d: json.dumps([{"dialogue_id": 31, "utterances": [{"role": s.of("counselor", "client"), "text": s.text} for s in d]}]))
lines("web-chat.txt", lambda s, n: f"[7:{7 + int(s.start) // 60:02} PM] {s.of('Nina (Counsellor)', 'Guest 4471')}: {s.text}", "Chat transcript\n12 November 2025\n\n")
