function [A, filled] = fillmissing(A, method, varargin)
  % Fills the NaNs of a vector or matrix, by MATLAB's methods.
  if ~isnumeric(A) || ~ismatrix(A) || ~ischar(grader_plain(method))
    grader_unsupported('This form of fillmissing');
  end
  method = lower(grader_plain(method));
  takes_value = any(strcmp(method, {'constant', 'movmean', 'movmedian'}));
  [options, rest] = grader_options('fillmissing', varargin, 1 + takes_value, 'EndValues', 'extrap', ...
                                   'MissingLocations', isnan(A));
  order = circshift([1 2], [rest{1 + takes_value:end}, grader_first_dimension(A)](1) - 1);
  [original, gaps] = deal(permute(A, order), permute(options.MissingLocations, order));
  A = original;
  A(gaps) = NaN;
  if strcmp(method, 'constant')
    if ~isnumeric(rest{1}) || ~isscalar(rest{1}) && numel(rest{1}) ~= columns(A)
      error('MATLAB:fillmissing:SizeConstant', 'The constant must be one number, or one for each column.');
    end
    values = zeros(size(A)) + rest{1}(:)';
  elseif takes_value
    values = grader_moving(method(4:end), A, rest{1}, 1, 'omitnan', 'Only', gaps);
  else
    values = estimates(A, gaps, method);
  end
  if ~strcmp(options.EndValues, 'extrap')
    ends = cummin(gaps + 0, 1) | flipud(cummin(flipud(gaps + 0), 1));
    values(ends) = estimates(A, gaps, options.EndValues)(ends);
  end
  filled = gaps & ~isnan(values);
  original(filled) = values(filled);
  [A, filled] = deal(permute(original, order), permute(filled, order));
end

function A = estimates(A, gaps, method)
  if isnumeric(method)
    A(gaps) = method;
    return
  elseif ~any(strcmp(method, {'previous', 'next', 'nearest', 'linear', 'spline', 'pchip', 'makima', 'none'}))
    grader_unsupported('fillmissing with ''%s''', method);
  end
  for k = find(any(gaps, 1) & ~all(gaps, 1) & ~strcmp(method, 'none'))
    [known, wanted] = deal(find(~gaps(:, k)), find(gaps(:, k)));
    values = A(known, k);
    left = lookup(known, wanted);
    if strcmp(method, 'previous')
      A(wanted, k) = [NaN; values](left + 1);
    elseif strcmp(method, 'next')
      A(wanted, k) = [values; NaN](left + 1);
    elseif strcmp(method, 'nearest')
      A(wanted, k) = values(lookup((known(1:end - 1) + known(2:end)) / 2, wanted) + 1);
    elseif isscalar(known)
      continue
    elseif strcmp(method, 'linear') || numel(known) == 2
      left = min(max(left, 1), numel(known) - 1);
      A(wanted, k) = values(left) + (wanted - known(left)) .* (diff(values) ./ diff(known))(left);
    elseif strcmp(method, 'makima')
      A(wanted, k) = ppval(modified_akima(known, values), wanted);
    else
      A(wanted, k) = feval(method, known, values, wanted);
    end
  end
end

function pieces = modified_akima(x, y)
  h = diff(x);
  slope = diff(y) ./ h;
  wide = [[3 -2; 2 -1] * slope(1:2); slope; [-1 2; -2 3] * slope(end - 1:end)];
  weight = abs(diff(wide)) + abs(wide(1:end - 1) + wide(2:end)) / 2;
  [ahead, behind] = deal(weight(3:end), weight(1:end - 2));
  d = (ahead .* wide(2:end - 2) + behind .* wide(3:end - 1)) ./ (ahead + behind + (ahead + behind == 0));
  [d0, d1] = deal(d(1:end - 1), d(2:end));
  pieces = mkpp(x, [(d0 + d1 - 2 * slope) ./ h .^ 2, (3 * slope - 2 * d0 - d1) ./ h, d0, y(1:end - 1)]);
end
