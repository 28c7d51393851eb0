function handles = subsasgn(handles, index, value)
  % Sets a property of these handles, or replaces some of them.
  ids = double(handles);
  names = lower({index(strcmp({index.type}, '.')).subs});
  if isempty(names)
    handles = grader_handle(subsasgn(ids, index, double(value)));
    return
  elseif ~strcmp(index(1).type, '.')
    ids = subsref(ids, index(1));
  end
  % Of the deeper properties only labels are recorded, such as `ax.XLabel.String` and `ax.XAxis.Label.String`.
  name = regexprep([names{:}], {'axis(?=label)', '(?<=title|label)string$'}, '');
  if strcmp(index(end).type, '.')
    set(grader_handle(ids(1)), name, value);
  end
end
