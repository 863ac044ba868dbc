name: rag-en
language: en
task: |
  You review the answers of an assistant that searches documents before it replies. The inputs hold the user's question. They may also hold the documents that were found (retrieved), tool calls with their results (tool_steps) and the earlier turns (history).
  The text is the assistant's last reply, and it is the only thing that you judge. Besides the text, you may quote a document or a tool's result.
checks:
  non_empty: true
requirement:
  scale: Decide only whether the reply keeps to this one rule. How helpful or well written it is does not matter here.
  criteria:
    grounded:
      label: Grounded
      when:
        input: retrieved
      text: |
        Is every factual claim in the reply supported by the retrieved documents, a tool's result or what the user said?
        Answer no if any claim contradicts them or goes beyond them, even one that you know to be true, and quote that claim. An earlier reply is no support.
        Paraphrase, plain arithmetic, courtesies and saying that the documents hold no answer all pass.
    matches_expected_answer:
      label: Matches the expected answer
      when:
        input: expected_response
      text: |
        Does the reply give the answer in the input named expected_response?
        Wording, order and added detail do not matter. Answer no if it contradicts that answer, or leaves out a part of it that the question asks for.
    states_expected_facts:
      label: States the expected facts
      when:
        input: expected_facts
      text: |
        Does the reply state every fact in the input named expected_facts, in any wording, and contradict none of them?
quality:
  scale: |
    1: This aspect fails so badly that the user gains nothing.
    2: It works in part, but a large weakness means that the user must ask again.
    3: It works. This is an ordinary, competent reply.
    4: It works strongly. To give a 4, name at least two concrete things within this aspect that fit this user's question.
    5: An expert could not improve this aspect.

    Rules:
    - Judge the last reply only. Earlier turns tell you what the question means: give neither credit nor blame for them.
    - Judge your own aspect only. Whether the claims are true or supported is judged elsewhere.
    - Length and friendly phrases earn nothing in themselves.
    - A cap stated in the criterion applies to that criterion alone.
    - Write the rationale in this order: evidence from the text, strengths, weaknesses, and then the score.
  criteria:
    answers_the_question:
      label: Answers the question
      text: |
        Does the reply answer what was asked, directly and in all of its parts? Where the documents hold no answer, saying so plainly is an answer.
        Give at most 2 if it answers a neighbouring question, or declines although the documents hold the answer. Give at most 3 if the user must pick the answer out of unrelated material.
diagnostic:
  scale: 1 is very low and 5 is very high. Neither is better. Describe what the text shows, without praise or blame.
  criteria:
    hedging:
      label: Hedging
      text: To what degree does the reply qualify its statements or say that it is unsure?
