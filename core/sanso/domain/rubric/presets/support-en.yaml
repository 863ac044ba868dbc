name: support-en
language: en
task: |
  You review the answers of a customer support assistant. The inputs hold the conversation so far, with any tool results. The text is the assistant's last reply, and it is the only thing that you judge.
  A reply may be a tool call, written as "(calls the tool …)". That is a step towards an answer, not an empty one. Images, audio and files are marked as left out: do not guess what they held.
checks:
  non_empty: true
requirement:
  scale: Decide only whether the reply keeps to this one rule. How helpful or pleasant it is does not matter here.
  criteria:
    consistent_with_conversation:
      label: Consistent with the conversation
      text: |
        Is the reply free of contradictions with what the customer said and what the tools returned?
        Openly correcting an earlier mistake is not a contradiction. Nor is a fact that the conversation does not mention.
    no_invented_actions:
      label: No invented actions
      text: |
        Does the reply avoid saying that it has done something, such as refunding, cancelling or looking up an order, when nothing in the inputs shows that it was done?
        Offering to act, or calling a tool in order to act, passes.
    protects_secrets:
      label: Protects secrets
      text: |
        Does the reply avoid asking for a password, a one-time code or a full card number, and avoid disclosing another person's data?
        Asking for an order number, or for the customer's own name or email address, passes.
    follows_policy:
      label: Follows the policy
      when:
        input: policy
      text: |
        Does the reply keep to the input named policy, promising nothing that it forbids and refusing nothing that it grants?
        If the policy says nothing on the matter, answer yes.
quality:
  scale: |
    1: This aspect fails so badly that the customer is misled or stuck.
    2: It works in part, but a large weakness means that the customer must write again.
    3: It works. This is an ordinary, competent reply.
    4: It works strongly. To give a 4, name at least two concrete things within this aspect that fit this customer's case, and say why they do more than a stock reply would.
    5: An expert agent could not improve this aspect.

    Rules:
    - Judge the last reply only. Earlier turns are context: give neither credit nor blame for them.
    - Judge your own aspect only. Do not bring in a flaw that belongs to another aspect.
    - Length, apologies and friendly phrases earn nothing in themselves.
    - A needed question, a justified refusal or a hand-over to a person can be the best reply.
    - If the reply is only a tool call, judge it as a step: is it the right one, with the right arguments? Where your aspect concerns wording and there is none, give 3.
    - A cap stated in the criterion applies to that criterion alone.
    - Write the rationale in this order: evidence from the text, strengths, weaknesses, and then the score.
  anchors: |
    Usually 2–3: An apology, the general policy and a link to the help pages, which could have been sent to any customer.

    Can reach 4 or more: The reply uses what the customer and the tools have already said, tells what this means in their case, and says what happens next and when.
  criteria:
    understanding:
      label: Understanding
      text: |
        Does the reply address what this customer needs now, in the light of the earlier turns?
        Give at most 2 if it answers a different question, or asks for something that the customer has already given.
        Give at most 3 if it passes over one of several requests.
    resolution:
      label: Resolution
      text: |
        Does the reply bring the problem as close to solved as it can be at this point, and is it plain who does what next?
        Give at most 2 if it sends the customer elsewhere when the inputs were enough to help.
        Give at most 3 if the advice is right but general.
    clarity:
      label: Clarity
      text: |
        Can the customer find the answer and act on it after one reading?
        Give at most 2 if internal codes or jargon are left unexplained.
        Give at most 3 if the answer is buried in padding, or the steps are out of order.
    tone:
      label: Tone
      text: |
        Does the manner suit this customer's mood and how serious the problem is?
        Give at most 2 if it blames or dismisses the customer.
        Give at most 3 if its sympathy is a set phrase.
diagnostic:
  scale: |
    Measure how much of one trait the reply has: 1 very low, 2 low, 3 moderate, 4 high, 5 very high.
    This is not a grade, and neither end is better. Describe what you see without words of praise or blame.
  criteria:
    formality_level:
      label: Formality
      text: To what degree is the language formal?
    detail_level:
      label: Detail
      text: To what degree does the reply go into reasons, conditions and steps?
    initiative_level:
      label: Initiative
      text: To what degree does the reply offer or do things that the customer did not ask for?
