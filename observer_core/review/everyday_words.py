"""Words that tell nothing of a passage by themselves: those of any talk, and of any supervisor's notes."""

_WORDS = """
a able about actually advice affirm affirmation after again against ago all almost along already also always am an and
another answer any anyone anything are aren around as ask asked asking at away back be because been before being best
better between big bit both bring but by came can cannot change client closed come comes coming complex confidence could
couldn day days did didn different do does doesn doing don done down during each early easy either else empathy end
enough even ever every everything far feel feeling feelings feels felt few find fine first for from get gets getting
give given go goal goals goes going gone good got great guess had happen happened hard has have haven having he hear
heard hello help helpful helps her here hi him his how however i idea if important in instead into is isn it its just
keep kind know last late later least leave less let like likely listen listening little long look looking lot made make
makes making many matter may maybe me mean means might mind moment more most much must my myself need needs never new
next nice no not nothing now of off often oh okay on once one only open or other others our out over own part people
perhaps permission person place plan please point pretty probably put question questions quite rather ready real really
reason reflect reflection right said same saw say saying says see seem seems session she should simple since so some
someone something sometimes soon sorry sort sound sounds start started still stop such summary support sure sustain take
taking talk talked talking tell than thank thanks that the their them then therapist there these they thing things think
thinking this those though thought through time times to today together told too took tried true try trying two under
understand until up us use used usually very want wanted wants was wasn way we week well went were what when where
whether which while who whole why will with without won wonder word words work worth would wouldn yeah yes yet you your
yourself
"""
EVERYDAY_WORDS = frozenset(_WORDS.split())
