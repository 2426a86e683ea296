question_marks: ";"
