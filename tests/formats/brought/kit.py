"""Dialogues, and the means to lay them out as files."""

import csv
import io
import re
import textwrap
from dataclasses import dataclass, replace
from itertools import groupby

DIALOGUES = [
    """Hi, thanks for making the time. Can you hear me all right?
Yes.
Good. We have about 30 minutes today. Your doctor mentioned your blood pressure, but I'd like to hear it from you. What would be most useful to talk about?
Well, she thinks it's the drinking. I get home at 6:30, I open a bottle of wine, and by the time the kids are in bed it's gone. Here's the thing: I never miss work. I'm not somebody who has a problem, I just have a lot on, and it's the only half-hour of the day that's mine.
It's how you mark the end of the day.
Exactly.
Mm-hmm.
And my husband says, "Karen, you're no fun after nine." That stung, to be honest. I don't want my kids to remember me asleep on the sofa.
So part of you values that quiet time, and another part is worried about what the children see. On a scale from 0 to 10, how important is it to you to cut down?
7.
Why a 7 and not a 3?
Because of my dad. He died in 2019. He was 61. I watched what it did to my mum, and I promised myself I wouldn't go the same way, and now look at me.
That promise still matters to you.
Yeah.
Would it be okay if I shared what has helped other people?
Okay.
Some people start with two alcohol-free evenings a week. Others buy smaller bottles. You know your life best. What do you make of those?
I could do Mondays and Wednesdays. I think I could manage that.
You're ready to try two evenings. Thank you for being so open with me.
Thank you.""",
    """So, Marcus, what brings you in today?
My probation officer. I mean, I wouldn't be here otherwise. No offence.
None taken. It wasn't your idea, and you came anyway.
Right. It's the weed. I failed a test on March 3 and now everybody's on my back. I smoke maybe 2 or 3 joints a day, which is nothing compared to my friends. It helps me sleep. It helps me not lose my temper with my brother. I don't see who it's hurting.
It does some real things for you, and it feels unfair that other people get to decide.
Yeah.
What else?
I guess it costs a lot. Like $60 a week. And I was supposed to start this welding course, but they test you there too, so I didn't even apply.
Tell me about the welding.
I'm good at it. My uncle showed me when I was 14. He used to say one thing: measure twice. I'd like to have my own shop someday, nothing big, just me and a truck.
You have a skill, and a picture of where it could take you.
Uh-huh.
Let me see if I have this right. You didn't choose to come, and smoking helps with sleep and with your temper. At the same time it is expensive, and it stands between you and the course. What did I miss?
No, that's it.
Where does that leave you?
I don't know. Maybe I could stop for a month, just to pass the test. I've done it before.
How did you manage it that time?
I went to the gym. I stayed away from Danny's place.""",
    """Good morning. How have things been since we last met?
Not great. I was meant to check my sugar twice a day and I've done it, I don't know, four times in two weeks. I keep the meter in the kitchen drawer so that I don't have to look at it.
Looking at it is hard.
It's like getting a report card. Last time it said 11.2 and I felt sick all morning. My daughter rings every night and asks, and I just tell her it's fine.
You want to spare her the worry.
Mm.
And it sounds as if the number feels like a judgement on you, rather than just information.
That's it. I was a teacher for 32 years. I'm used to being the one who gives the marks.
What would be different if you did know your numbers?
I suppose I'd know whether the walking is doing any good. I do walk. Every morning at 7:15, round the reservoir with my neighbour, rain or shine, and that's nearly two miles.
That takes real commitment.
Thanks.
How confident are you that you could test once a day, after the walk?
Fairly. If I left the meter by the kettle I'd see it. I want to be around for my grandson, he's only three.
So the plan is the meter by the kettle, and one test after your walk. Is that what you want to do?
Yes, I will.""",
    """OK, so I think we're recording now. Um, what did you want to talk about?
Um, so exercise, I guess. I used to run, like, three times a week, and then I started night shifts in January and it just, it just stopped. I've put on 12 pounds. My sister keeps sending me links to Couch to 5K, which, thanks, Amy.
Right.
And I know what to do. That's what's so annoying. I'm a nurse, I tell patients this stuff all day...
You know it inside out, and knowing isn't the problem.
No.
What did running give you, back then?
Headspace. Sleep. I was nicer. One time I did a 10K in 58:30 and I cried at the finish line, it was so stupid, but I was so proud of myself--
It doesn't sound stupid.
Ha. Well.
Suppose it's six months from now and things have gone well. What's different?
Two runs a week. Nothing heroic. Tuesday and Saturday, probably, before I pick up Sam.
Tuesday and Saturday.
Yeah, I think so. I need new trainers first.
Great. Shall we stop there?
Sure.""",
    """Come in, Mr. Okafor. Dr. Lee asked me to have a word about smoking. Is that all right with you?
If you must.
You've heard it all before.
Forty years of it. Stop smoking, lose weight, take the tablets. My father smoked until he was 90. Never a day in hospital. So you'll forgive me if I don't panic over one bad chest X-ray and a bit of a cough in the mornings.
It's your decision, and nobody here can make it for you. What, if anything, has crossed your mind since the X-ray?
The stairs.
The stairs?
At the football. Row 32. I had to stop twice last Saturday, and my grandson waited for me and pretended to tie his shoe. Nine years old.
He noticed, and he was protecting you. That went deep.
It did.
Have you ever stopped before?
Once, in 1998. Eight months. Then I lost my job and that was that. I suppose I could try the patches, they didn't have the good ones then.
Eight months is a long time. You know how to do this. What would you like to do next?
Give me the leaflet. I want to talk to my wife first.""",
]
FILES = {}


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    start: float
    end: float

    def of(self, therapist, client):
        return therapist if self.role == "therapist" else client

    @property
    def name(self):
        return self.of("Priya Raman", "Jo Whitfield")

    @property
    def side(self):
        return self.of(0, 1)


def dialogue(index):
    said, now = [], 3.2
    for n, text in enumerate(DIALOGUES[index % len(DIALOGUES)].splitlines()):
        said.append(Said(("therapist", "client")[n % 2], text, now, now + 0.38 * len(text.split())))
        now = said[-1].end + 0.7
    return said


def brought(name, *, nameless=False):
    """Register a maker, which lays out the dialogue that it is given. That dialogue is the right reading."""

    def register(make):
        said = dialogue(sum(name.encode()))
        assert name not in FILES
        FILES[name] = (lambda: make(said), [("" if nameless else s.role, s.text) for s in said])

    return register


def lines(name, line, top="", bottom="", gap="\n", cut=list, saved=str, **kind):
    brought(name, **kind)(lambda d: saved(top + gap.join(line(s, n) for n, s in enumerate(cut(d), 1)) + "\n" + bottom))


def spoken(turns):
    return [
        (role, re.findall(r"[^\W_]+", " ".join(text for _, text in run).lower()))
        for role, run in groupby(turns, lambda turn: turn[0])
    ]


def _cut(said, split):
    for s in said:
        now = s.start
        for part in split(s.text):
            yield replace(s, text=part, start=now, end=(now := now + 0.38 * len(part.split())))


def sentences(said):
    return list(_cut(said, lambda text: re.split(r"(?<=[.?])\s", text)))


def chunks(said, width=60):
    return list(_cut(said, lambda text: wrap(text, width)))


def words(said):
    return list(_cut(said, str.split))


def wrap(text, width, **how):
    return textwrap.wrap(text, width, break_on_hyphens=False, **how)


def fill(text, width, **how):
    return "\n".join(wrap(text, width, **how))


def hms(t, mark="", places=3):
    return f"00:{int(t) // 60:02}:{int(t) % 60:02}" + (mark and mark + f"{int(t % 1 * 1000):03}"[:places])


def ms(t, width=1):
    return f"{int(t) // 60:0{width}}:{int(t) % 60:02}"


def span(s, mark="."):
    return f"{hms(s.start, mark)} --> {hms(s.end, mark)}"


def table(rows, **how):
    out = io.StringIO()
    csv.writer(out, **how).writerows(rows)
    return out.getvalue()


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def word(*parts):
    """A string is a paragraph, a tuple is one with its style, and a list of rows is a table."""
    import docx

    document = docx.Document()
    for part in parts:
        if isinstance(part, list):
            grid = document.add_table(0, len(part[0]))
            for row in part:
                for cell, text in zip(grid.add_row().cells, row, strict=True):
                    cell.text = str(text)
        else:
            document.add_paragraph(*([part] if isinstance(part, str) else part))
    return saved(document)


def paragraphs(text):
    return word(*text.replace("\v", "\0").rstrip("\n").replace("\n", "\1").replace("\0", "\n").split("\1"))


def pdf(rows, per_page=26, top=lambda page: [], bottom=lambda page: []):
    """A row is a string, or a list of (millimetres from the left, text)."""
    import fpdf

    document = fpdf.FPDF()
    for page, first in enumerate(range(0, len(rows), per_page), 1):
        document.add_page()
        placed = [(12 + 5 * n, row, 8) for n, row in enumerate(top(page))]
        placed += [(32 + 6 * n, row, 11) for n, row in enumerate(rows[first : first + per_page])]
        for y, row, size in placed + [(280 + 4 * n, row, 8) for n, row in enumerate(bottom(page))]:
            document.set_font("Times", size=size)
            for x, text in [(25, row)] if isinstance(row, str) else row:
                document.text(x, y, text)
    return bytes(document.output())


def rtf(text):
    body = text.replace("\t", "\\tab ").replace("\n", "\\par\n")
    return "{\\rtf1\\ansi\\ansicpg1252\\deff0{\\fonttbl{\\f0\\fswiss Arial;}}\\pard\\f0\\fs22 " + body + "}"


def on_change(name, line, cut, top="", saved=str):
    """As `lines`, but a line's maker is also told whether its piece of speech begins a turn."""

    @brought(name)
    def _(said):
        starts = {s.start for s in said}
        return saved(top + "".join(line(s, n, s.start in starts) + "\n" for n, s in enumerate(cut(said), 1)))


def printed(text, width=86):
    return [row for paragraph in text.splitlines() for row in wrap(paragraph, width) or [""]]


def script(said, therapist, client, gap="\n"):
    return gap.join(f"{s.of(therapist, client)}: {s.text}" for s in said) + "\n"
