function limits = grader_limits(axes, parts, letter)
  % The limits that were set for the x or y axis, or else the range of its data.
  values = [];
  for part = parts
    if isfield(part{1}, [letter 'data']) && ~strcmp(part{1}.kind, 'guide')
      values = [values; double(part{1}.([letter 'data'])(:))];
    end
  end
  values = values(isfinite(values));
  limits = [0 1];
  if ~isempty(values)
    limits = [min(values), max(values)] + [-1 1] * all(values == values(1));
  end
  if isfield(axes, [letter 'lim'])
    given = axes.([letter 'lim']);
    limits(isfinite(given)) = given(isfinite(given));
  end
end
