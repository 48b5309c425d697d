code: en
model: google-bert/bert-base-uncased

# Table 3.1 of Paes 2021, as printed. The first four are its best, in order.
patterns:
  - x or some other y
  - x or any other y
  - x and any other y
  - x is a y
  - x is a type of y
  - x which is kind of y
  - x and some other y
  - x a special case of y
  - x which is a example of y
  - x and others y
  - x which is called y
  - x or others y
  - x which is a class of y
  - x , a y
  - x including y

bhearst:
  top_k: 1
  combine: min_rank
