function handles = grader_handle(ids)
  % An array of handles to things on the canvas. Only this older kind of class can be indexed and joined in Octave 7.
  handles = class(struct('id', num2cell(ids)), 'grader_handle');
end
