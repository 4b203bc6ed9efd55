"""Topics: small languages that pages define, such as those of figures and of ratios.

A problem is read in one only if all its sentences parse in it. Its statements are terms, whose
amounts are the attributes of things or the entries of lists.
"""
