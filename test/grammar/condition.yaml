# SYNTAX TEST "source.yaml" "conditions"
when: schema_valid == false or claims > -0.5 and band != high-risk # why
# <---- entity.name.tag.yaml
#     ^^^^^^^^^^^^ variable.other.signal.gatehouse
#                  ^^ keyword.operator.comparison.gatehouse
#                     ^^^^^ constant.language.boolean.gatehouse
#                           ^^ keyword.control.gatehouse
#                                       ^^^^ constant.numeric.gatehouse
#                                                        ^^^^^^^^^ string.unquoted.word.gatehouse
#                                                                  ^^^^^ - meta.condition.gatehouse
when: always
#     ^^^^^^ keyword.control.gatehouse
when: ansible_os is defined
#     ^^^^^^^^^^ - meta.condition.gatehouse
job:
  when: manual
#       ^^^^^^ - meta.condition.gatehouse
